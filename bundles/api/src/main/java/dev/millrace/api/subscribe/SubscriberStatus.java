package dev.millrace.api.subscribe;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a subscriber stands.
 *
 * @param lagCommits the commits that it has not finished with
 * @param events those delivered to it so far
 * @param busyNanos the time spent inside it, over all its threads
 * @param failure why it was cut off; null unless it was
 */
public record SubscriberStatus(
    String name,
    State state,
    long lagCommits,
    long queuedBytes,
    long events,
    long busyNanos,
    long resyncs,
    @Nullable String failure) {
  /** What it is doing. */
  public enum State {
    RUNNING,
    /** Its queue is full, and sources wait for it. */
    HOLDING,
    /** It is getting a snapshot. */
    SYNCING,
    PAUSED,
    FAILED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}

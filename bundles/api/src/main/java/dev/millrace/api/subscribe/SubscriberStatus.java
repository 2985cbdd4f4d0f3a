package dev.millrace.api.subscribe;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The status of a subscriber.
 *
 * @param lagCommits the number of commits that the subscriber has not finished with
 * @param events the number of events delivered so far
 * @param busyNanos the time spent in the subscriber's methods, summed over all its threads
 * @param failure why the subscriber gets no further calls, or null if it has not failed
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
  /** What a subscriber is doing. */
  public enum State {
    RUNNING,
    /** The subscriber's queue is full, and sources are waiting for it. */
    HOLDING,
    /** The subscriber is receiving everything that is stored, after a start or a reset. */
    SYNCING,
    PAUSED,
    FAILED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}

package dev.millrace.api.subscribe;

import dev.millrace.api.store.StoreEvent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A plug-in that receives every change to the rows in memory. {@link SubscriberProperties} sets
 * which changes it receives, and how.
 *
 * <p>A subscriber first receives everything that is stored, as additions, and then every later
 * change, with no gap or overlap.
 *
 * <p>Each subscriber is called on threads of its own, one call at a time, and each call sees the
 * effects of the previous one. So a subscriber needs no locks. The one exception is {@link
 * #onEvents} of a {@linkplain SubscriberProperties#partitioned partitioned} subscriber.
 *
 * <p>If a call throws or exceeds the timeout, the failure is reported and the subscriber gets no
 * further calls. Ingestion and the other subscribers continue.
 */
@ConsumerType
public interface StoreSubscriber {
  /** Called once, before any other method. */
  default void start(SubscriberContext context) {}

  /** Receives changes in commit order, once they can be queried. The list is never empty. */
  void onEvents(List<StoreEvent> events);

  /**
   * Discards the state built from all events so far, because everything that is stored is about to
   * be delivered again. That happens when a {@link SubscriberProperties#RESYNC} subscriber falls
   * behind, and when a paused subscriber is resumed. The default method throws, so that the
   * subscriber fails.
   */
  default void reset() {
    throw new UnsupportedOperationException(
        "it has missed events, and has no reset() to start again");
  }

  /**
   * Returns the subscriber's state as a table, which users read under the subscriber's name.
   * Returns null if the subscriber publishes no table.
   *
   * @param options what the reader asks for, such as a range of time
   * @throws IllegalArgumentException if the options are wrong. The reader gets the message, and the
   *     subscriber keeps running.
   */
  default @Nullable StateTable table(Map<String, String> options) {
    return null;
  }

  /**
   * The approximate memory that the subscriber's state takes, which a hub counts against its memory
   * limit. A subscriber that takes more than half of that limit is reset, and gets no further
   * calls. This method is called after each delivery, so it must be quick.
   */
  default long heapBytes() {
    return 0;
  }
}

package dev.millrace.api.subscribe;

import dev.millrace.api.store.StoreEvent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A service that follows the store's changes. {@link SubscriberProperties} says what it gets and
 * how.
 *
 * <p>It is called on threads of its own, one call at a time, each call seeing what the last one
 * did, so it needs no locks. The one exception is a partitioned subscriber's {@link #onEvents}. It
 * first gets all that is stored, as additions, and then every later change, with no gap or overlap.
 *
 * <p>If a call throws, or takes longer than the timeout, that is reported and there are no further
 * calls. Ingestion and the other subscribers go on.
 */
@ConsumerType
public interface StoreSubscriber {
  /** Called once, before all else. */
  default void start(SubscriberContext context) {}

  /** Gets changes that can be queried already, in order of commit. The list is never empty. */
  void onEvents(List<StoreEvent> events);

  /**
   * Forgets all events so far, because all that is stored is about to be delivered afresh. That
   * happens if it asked to be resynchronised, or was paused and is resumed.
   */
  default void reset() {
    throw new UnsupportedOperationException(
        "it has missed events, and has no reset() to start again");
  }

  /**
   * Its state, for users to read under its name; null if it publishes none.
   *
   * @param options what the reader asks for, such as a range of time
   * @throws IllegalArgumentException if they are wrong. The reader is told, and the subscriber goes
   *     on.
   */
  default @Nullable StateTable table(Map<String, String> options) {
    return null;
  }

  /**
   * About the memory that its state takes, which a hub counts against its limit. Above half of
   * that, it is reset and cut off. It is asked after each delivery, so it must be quick.
   */
  default long heapBytes() {
    return 0;
  }
}

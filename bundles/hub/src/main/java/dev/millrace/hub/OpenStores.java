package dev.millrace.hub;

import dev.millrace.api.store.StoreId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Which stores are being written, and which were dropped lately. Any thread may use it. */
final class OpenStores {
  private static final int MAX_DROPPED = 1000;

  private final Map<StoreId, Integer> writers = new ConcurrentHashMap<>();
  private final Map<StoreId, Long> dropped = new ConcurrentHashMap<>();

  /** Notes that one more source writes to a store. */
  void opened(StoreId store) {
    writers.merge(store, 1, Integer::sum);
  }

  boolean isLive(StoreId store) {
    return writers.containsKey(store);
  }

  /** Notes that a source has ended, and says whether it was the store's last. */
  boolean closed(StoreId store) {
    return writers.computeIfPresent(store, (unused, count) -> count == 1 ? null : count - 1)
        == null;
  }

  /**
   * Notes that a store is being dropped now, so that what arrived for it before is not stored
   * after.
   */
  void dropping(StoreId store) {
    if (dropped.size() >= MAX_DROPPED) {
      dropped.clear();
    }
    dropped.put(store, System.nanoTime());
  }

  boolean wasDroppedSince(StoreId store, long arrivalNanos) {
    Long nanos = dropped.get(store);
    return nanos != null && nanos - arrivalNanos > 0;
  }
}

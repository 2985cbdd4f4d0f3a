package dev.millrace.hub;

import dev.millrace.api.store.StoreId;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tracks which recordings have a writer connected, and which were dropped recently. Any thread may
 * use it.
 */
final class OpenStores {
  private static final int MAX_DROPPED = 1000;

  private final Map<StoreId, Integer> writers = new ConcurrentHashMap<>();
  private final Map<StoreId, Long> dropped = new ConcurrentHashMap<>();

  boolean isLive(StoreId store) {
    return writers.containsKey(store);
  }

  /**
   * The stores that one source has written to. The pipeline's workers report them as they decode
   * the source's batches, which can be after a failed source has been closed.
   */
  final class Writer {
    /** Enough to say which recordings a source has finished, without growing for ever. */
    private static final int MAX_STORES = 10_000;

    private final Set<StoreId> stores = ConcurrentHashMap.newKeySet();
    private boolean closed;

    /** Marks a store as live, unless the source is closed and so could never unmark it. */
    void writesTo(StoreId store) {
      if (!stores.contains(store)) {
        synchronized (this) {
          if (!closed && stores.size() < MAX_STORES && stores.add(store)) {
            writers.merge(store, 1, Integer::sum);
          }
        }
      }
    }

    Set<StoreId> stores() {
      return Set.copyOf(stores);
    }

    /** Ends the source, and returns those of its stores that no other source is writing to. */
    synchronized Set<StoreId> close() {
      closed = true;
      Set<StoreId> finished = new HashSet<>();
      for (StoreId store : stores) {
        if (writers.computeIfPresent(store, (id, count) -> count == 1 ? null : count - 1) == null) {
          finished.add(store);
        }
      }
      stores.clear();
      return finished;
    }
  }

  Writer newWriter() {
    return new Writer();
  }

  /**
   * Notes that a store is being dropped now. Messages that arrived before this moment and are still
   * queued must not bring it back.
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

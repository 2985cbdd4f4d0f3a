package dev.millrace.store;

import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.Footprint;
import dev.millrace.store.index.PersistentMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The writers of one store's entities within one partition. */
final class ShardWriter {
  /** A shard's state after a commit, and the rows that the commit removed to make room. */
  record Result(StoreId store, Shard shard, Horizon lost) {}

  /** A shard, its writer with its tables and list, and its entry in its partition's table. */
  private static final long FIXED_BYTES =
      Footprint.object(1, 16)
          + Footprint.object(5, 25)
          + Footprint.object(4, 16) * 2
          + Footprint.references(16)
          + Footprint.object(1, 8)
          + Footprint.references(10)
          + Footprint.object(3, 4);

  final StoreId store;
  final Map<EntityPath, EntityWriter> entities = new HashMap<>();
  private final List<EntityWriter> changed = new ArrayList<>();
  private final Map<String, Long> collectedTimes = new HashMap<>();
  private PersistentMap<EntityPath, Entity> published = PersistentMap.empty();
  boolean hadClears;
  private long entityBytes;
  private long historyBytes;
  long lostEntities;

  ShardWriter(StoreId store) {
    this.store = store;
  }

  /** Notes an entity for the next {@link #publish}; false if it was noted already. */
  boolean change(EntityWriter entity) {
    boolean first = !entity.listed;
    if (first) {
      entity.listed = true;
      changed.add(entity);
    }
    return first;
  }

  boolean hasChanges() {
    return !changed.isEmpty();
  }

  void raiseHorizon(String timeline, long time) {
    collectedTimes.merge(timeline, time, Math::max);
  }

  /** Takes out an entity that was discarded. */
  void remove(EntityWriter entity) {
    entities.remove(entity.path);
    change(entity);
  }

  Result publish() {
    for (EntityWriter writer : changed) {
      published =
          writer.discarded
              ? published.without(writer.path)
              : published.with(writer.path, writer.publish(), writer.lastCommit);
      long bytes = writer.discarded ? 0 : writer.heapBytes();
      long history = writer.discarded ? 0 : writer.historyBytes(bytes);
      entityBytes += bytes - writer.countedBytes;
      historyBytes += history - writer.countedHistoryBytes;
      writer.countedBytes = bytes;
      writer.countedHistoryBytes = history;
      writer.listed = false;
    }
    changed.clear();
    Horizon lost =
        collectedTimes.isEmpty() && lostEntities == 0
            ? Horizon.NONE
            : new Horizon(collectedTimes, lostEntities);
    collectedTimes.clear();
    lostEntities = 0;
    return new Result(
        store,
        entities.isEmpty()
            ? Shard.EMPTY
            : new Shard(
                published,
                FIXED_BYTES + published.heapBytes() + entityBytes,
                historyBytes,
                hadClears),
        lost);
  }
}

package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.ingest.ListedStore;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Joins the parts of stores that lie in several sources, loading none of their chunks. */
public final class StoreUnion {
  private final Map<StoreId, ListedStore> stores = new LinkedHashMap<>();
  private long chunkCount;

  /** Adds some entities of a part. Of infos and activations, the last one added counts. */
  public void add(ChunkSource part, Predicate<EntityPath> entities) {
    ListedStore store = stores.computeIfAbsent(part.id(), ListedStore::new);
    store.info = part.info() == null ? store.info : part.info();
    if (part.activation() != null) {
      store.activation = part.activation();
      stores.remove(part.id());
      stores.put(part.id(), store);
    }
    store.horizon = store.horizon.plus(part.horizon());
    for (EntityPath entity : part.entities()) {
      if (entities.test(entity)) {
        List<ChunkHandle> chunks = part.chunks(entity);
        store.add(entity, chunks);
        chunkCount += chunks.size();
      }
    }
  }

  /**
   * Adds another copy of a store, which has it whole from its own horizon on. What either has is
   * then not missing.
   */
  public void fill(ChunkSource copy, Predicate<EntityPath> entities) {
    ListedStore known = stores.get(copy.id());
    Horizon mine = known == null ? copy.horizon() : known.horizon;
    add(copy, entities);
    Map<String, Long> times = new HashMap<>(mine.times());
    times.keySet().retainAll(copy.horizon().times().keySet());
    times.replaceAll(
        (timeline, time) -> Math.min(time, copy.horizon().times().getOrDefault(timeline, time)));
    requireNonNull(stores.get(copy.id())).horizon =
        new Horizon(times, Math.min(mine.lostEntities(), copy.horizon().lostEntities()));
  }

  public long chunkCount() {
    return chunkCount;
  }

  /** Says what a store lacks. */
  public void add(StoreId id, Horizon horizon) {
    ListedStore store = stores.computeIfAbsent(id, ListedStore::new);
    store.horizon = store.horizon.plus(horizon);
  }

  /** In order of first appearance, or of last activation. Nothing may be added afterwards. */
  public List<ChunkSource> stores() {
    return List.copyOf(stores.values());
  }
}

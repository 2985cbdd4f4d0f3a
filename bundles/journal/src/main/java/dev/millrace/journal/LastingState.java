package dev.millrace.journal;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.LastValues;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.index.Contents;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the data that must outlast the history in some segments: store infos, blueprints, static
 * data and each component's last value. It reads the newest segment first, so that most chunks need
 * not be loaded. Over its budget it gives up idle stores, the oldest first, and then the entities
 * that have been idle longest.
 */
final class LastingState {
  private static final int CHUNK_BYTES = 2 * Contents.CHUNK_OVERHEAD_BYTES;

  private static final class Store {
    final StoreId id;
    final Map<EntityPath, List<Chunk>> entities = new LinkedHashMap<>();
    Message.@Nullable SetStoreInfo info;
    Message.@Nullable ActivateBlueprint activation;
    Horizon horizon = Horizon.NONE;

    Store(StoreId id) {
      this.id = id;
    }
  }

  private record Entity(Store store, EntityPath path) {}

  private final long budget;
  private final Set<StoreId> active;

  /** These three are in order from the newest. */
  private final Map<StoreId, Store> stores = new LinkedHashMap<>();

  private final Deque<Store> idleStores = new ArrayDeque<>();
  private final Deque<Entity> activeEntities = new ArrayDeque<>();

  /** The applications that have a recording here, and no activated blueprint yet. */
  private final Map<String, Boolean> lacksBlueprint = new HashMap<>();

  private final Set<StoreId> spared = new HashSet<>();
  private long bytes;
  private boolean fullForStores;
  private boolean fullForEntities;

  /** Active stores are those that have data after these segments. */
  LastingState(long budget, Set<StoreId> active) {
    this.budget = budget;
    this.active = active;
    active.stream()
        .filter(store -> !store.isBlueprint())
        .forEach(store -> lacksBlueprint.put(store.applicationId(), true));
  }

  /** Takes some parts of these segments, from the newest to the oldest. */
  void read(
      List<Segment> oldestFirst,
      Predicate<Placements.Placed> included,
      Function<Placements.Placed, ChunkSource> sources) {
    for (int i = oldestFirst.size() - 1; i >= 0; i--) {
      List<Segment.Part> parts = new ArrayList<>(oldestFirst.get(i).liveParts());
      Collections.reverse(parts);
      parts.sort(Comparator.comparing(part -> part.store().isBlueprint()));
      for (Segment.Part part : parts) {
        Placements.Placed place = new Placements.Placed(oldestFirst.get(i), part);
        if (included.test(place) && wants(part.store())) {
          add(part, sources.apply(place));
        }
      }
    }
  }

  /** Exempts these stores from the budget, so that nothing of them is left out. */
  void spare(Set<StoreId> ids) {
    spared.addAll(ids);
  }

  private boolean wants(StoreId id) {
    return !fullForStores || stores.containsKey(id) || isProtected(id);
  }

  private boolean isProtected(StoreId id) {
    return active.contains(id)
        || spared.contains(id)
        || (id.isBlueprint() && lacksBlueprint.getOrDefault(id.applicationId(), false));
  }

  private void add(Segment.Part part, ChunkSource source) {
    Store store = stores.get(part.store());
    if (store == null) {
      store = new Store(part.store());
      stores.put(store.id, store);
      bytes += CHUNK_BYTES;
      if (!isProtected(store.id)) {
        idleStores.add(store);
      }
    }
    store.horizon =
        store.horizon.plus(part.lost()).plus(source.horizon()).plus(Horizon.of(source.ranges()));
    store.info = store.info != null ? store.info : source.info();
    store.activation = store.activation != null ? store.activation : source.activation();
    if (!store.id.isBlueprint()) {
      lacksBlueprint.putIfAbsent(store.id.applicationId(), true);
    } else if (store.activation != null) {
      lacksBlueprint.put(store.id.applicationId(), false);
    }
    for (EntityPath entity : source.entities()) {
      if (stores.containsKey(store.id)) {
        add(store, entity, source.chunks(entity));
        shrink();
      }
    }
  }

  private void add(Store store, EntityPath entity, List<ChunkHandle> chunks) {
    List<Chunk> newer = store.entities.get(entity);
    if (newer == null
        && !store.id.isBlueprint()
        && active.contains(store.id)
        && !spared.contains(store.id)) {
      if (fullForEntities) {
        lose(store);
        return;
      }
      activeEntities.add(new Entity(store, entity));
    }
    LastValues values = new LastValues(null);
    Objects.requireNonNullElse(newer, List.<Chunk>of()).forEach(values::offer);
    List<ChunkHandle> newestFirst = new ArrayList<>(chunks);
    Collections.reverse(newestFirst);
    newestFirst.sort(Comparator.comparing(chunk -> !LastValues.marksKeyframes(chunk.schema())));
    for (ChunkHandle chunk : newestFirst) {
      if (values.needs(chunk.schema(), chunk::range)) {
        values.offer(chunk.load());
      }
    }
    List<Chunk> kept = values.chunks();
    bytes += size(kept) - size(store.entities.put(entity, kept));
  }

  private static void lose(Store store) {
    store.horizon = store.horizon.plus(new Horizon(Map.of(), 1));
  }

  private static long size(@Nullable List<Chunk> chunks) {
    return chunks == null
        ? 0
        : chunks.stream().mapToLong(chunk -> chunk.bytes() + CHUNK_BYTES).sum();
  }

  private void shrink() {
    while (bytes > budget && !idleStores.isEmpty()) {
      Store oldest = idleStores.removeLast();
      fullForStores = true;
      stores.remove(oldest.id);
      bytes -= CHUNK_BYTES + oldest.entities.values().stream().mapToLong(LastingState::size).sum();
    }
    while (bytes > budget && !activeEntities.isEmpty()) {
      Entity oldest = activeEntities.removeLast();
      fullForStores = true;
      fullForEntities = true;
      bytes -= size(oldest.store.entities.remove(oldest.path));
      lose(oldest.store);
    }
  }

  /** Passes everything on as messages, the oldest store first, and forgets it. */
  void drainTo(Consumer<Message> output) {
    for (Deque<Store> left = new ArrayDeque<>(stores.values()); !left.isEmpty(); ) {
      Store store = left.removeLast();
      output.accept(store.info != null ? store.info : Message.SetStoreInfo.of(store.id));
      for (Deque<EntityPath> entities = new ArrayDeque<>(store.entities.keySet());
          !entities.isEmpty(); ) {
        requireNonNull(store.entities.remove(entities.removeLast()))
            .forEach(chunk -> output.accept(new Message.AddChunk(store.id, chunk)));
      }
      output.accept(new Message.RaiseHorizon(store.id, store.horizon));
      if (store.activation != null) {
        output.accept(store.activation);
      }
    }
  }
}

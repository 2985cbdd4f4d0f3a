package dev.millrace.subscriber.tree;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Counts rows and Arrow bytes per entity, and adds them up per subtree when it is read. */
@Component
@SubscriberProperties(name = "entity-tree")
public final class EntityTree implements StoreSubscriber {
  private static final class Size {
    long rows;

    /** Whole bytes would round differently when cells leave in other chunks than they came in. */
    long bits;

    /** A static row is replaced cell by cell, and counts while it has any. */
    @Nullable Map<RowId, Integer> staticCells;

    void add(Size other) {
      rows += other.rows;
      bits += other.bits;
    }
  }

  private static final int ROW_ID_BITS = 128;

  private final Map<StoreId, Map<EntityPath, Size>> stores = new LinkedHashMap<>();

  @Override
  public void onEvents(List<StoreEvent> events) {
    StoreId store = null;
    Map<EntityPath, Size> entities = Map.of();
    for (StoreEvent event : events) {
      if (!event.store().equals(store)) {
        store = event.store();
        entities = stores.computeIfAbsent(store, unused -> new HashMap<>());
      }

      Size size = entities.computeIfAbsent(event.chunk().entity(), unused -> new Size());
      count(size, event.chunk(), event.isAddition() ? 1 : -1);
      if (size.rows == 0) {
        entities.remove(event.chunk().entity());
        store = stores.remove(store, Map.of()) ? null : store;
      }
    }
  }

  private static void count(Size size, Chunk chunk, int sign) {
    long rows = chunk.isStatic() ? staticRows(size, chunk, sign) : (long) sign * chunk.rowCount();
    size.rows += rows;
    size.bits += sign * chunk.bits() + ROW_ID_BITS * (rows - (long) sign * chunk.rowCount());
  }

  /** By how many the static rows change. */
  private static long staticRows(Size size, Chunk chunk, int sign) {
    Map<RowId, Integer> cells = size.staticCells != null ? size.staticCells : new HashMap<>();
    size.staticCells = cells;
    long before = cells.size();
    for (int row = 0; row < chunk.rowCount(); row++) {
      cells.merge(
          chunk.rowId(row),
          sign * chunk.row(row).cells().size(),
          (a, b) -> a + b == 0 ? null : a + b);
    }
    return cells.size() - before;
  }

  @Override
  public void reset() {
    stores.clear();
  }

  @Override
  public StateTable table(Map<String, String> options) {
    if (!Set.of("contents").containsAll(options.keySet())) {
      throw new IllegalArgumentException("its one option is contents");
    }
    EntityFilter contents =
        options.containsKey("contents") ? EntityFilter.parse(options.get("contents")) : null;
    StateTable.Builder table =
        StateTable.builder()
            .text("recording", "entity")
            .integers("rows", "bytes", "own_rows", "own_bytes");
    for (StoreId store :
        stores.keySet().stream().sorted(Comparator.comparing(StoreId::toString)).toList()) {
      Map<EntityPath, Size> own = requireNonNull(stores.get(store));
      subtrees(own)
          .forEach(
              (path, total) -> {
                Size alone = own.getOrDefault(path, new Size());
                if (contents == null || contents.matches(path)) {
                  table.row(
                      store.toString(),
                      path.toString(),
                      total.rows,
                      (total.bits + 7) / 8,
                      alone.rows,
                      (alone.bits + 7) / 8);
                }
              });
    }
    return table.build();
  }

  private static SortedMap<EntityPath, Size> subtrees(Map<EntityPath, Size> entities) {
    Map<EntityPath, Size> totals = new HashMap<>();
    entities.forEach(
        (entity, size) -> {
          for (EntityPath path = entity; path != null; path = path.parent()) {
            totals.computeIfAbsent(path, unused -> new Size()).add(size);
          }
        });
    return new TreeMap<>(totals);
  }
}

package dev.millrace.store;

import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.store.index.PersistentMap;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The whole store as of one commit, and so a snapshot.
 *
 * @param storeBytes the heap of all the stores' states
 * @param schemaBytes the heap of the schemas that they share
 */
record Root(
    long commit,
    PersistentMap<StoreId, StoreState> states,
    long storeBytes,
    long historyBytes,
    long schemaBytes,
    Totals totals)
    implements Snapshot {
  static final Root EMPTY = new Root(0, PersistentMap.empty(), 0, 0, 0, new Totals(0, 0, 0));

  /** Sums over all commits so far, of rows added, and of the heap that was added and freed. */
  record Totals(long temporalRows, long grownBytes, long freedBytes) {}

  /** Sets a store's state, or with null removes the store. */
  Root with(StoreId id, @Nullable StoreState state) {
    StoreState old = states.get(id);
    long bytes =
        storeBytes - (old == null ? 0 : old.heapBytes()) + (state == null ? 0 : state.heapBytes());
    long history =
        historyBytes
            - (old == null ? 0 : old.historyBytes())
            + (state == null ? 0 : state.historyBytes());
    return new Root(
        commit,
        state == null ? states.without(id) : states.with(id, state, state.lastCommit()),
        bytes,
        history,
        schemaBytes,
        totals);
  }

  @Override
  public List<StoreView> stores() {
    SortedMap<Long, StoreView> views = new TreeMap<>();
    for (StoreState state : states.values()) {
      views.put(state.rank(), new StoreReader(state, commit));
    }
    return List.copyOf(views.values());
  }

  @Override
  public @Nullable StoreView store(StoreId id) {
    StoreState state = states.get(id);
    return state == null ? null : new StoreReader(state, commit);
  }

  @Override
  public long bytes() {
    return states.heapBytes() + storeBytes + schemaBytes;
  }

  @Override
  public long freedBytes() {
    return totals.freedBytes;
  }
}

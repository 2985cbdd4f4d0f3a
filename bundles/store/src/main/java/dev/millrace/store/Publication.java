package dev.millrace.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the next root from what a transaction's partitions have made. */
final class Publication {
  private static final class Update {
    StoreState state;
    final Shard[] shards;

    Update(StoreState state) {
      this.state = state;
      this.shards = state.shards().toArray(new Shard[0]);
    }
  }

  private final MemoryStore store;
  private final long commit;
  private final Root before;
  private final Map<StoreId, Update> updates = new HashMap<>();
  private final List<StoreEvent> events = new ArrayList<>();
  private Root root;
  private long rows;
  private long temporalRows;
  private long droppedCells;
  private long eventBytes;
  private long freedBytes;

  Publication(MemoryStore store, long commit) {
    this.store = store;
    this.commit = commit;
    this.before = store.root();
    this.root = before;
    if (commit <= root.commit()) {
      throw new IllegalStateException("commit " + commit + " comes after " + root.commit());
    }
  }

  /** Takes a command, or a store's first chunk. All come before the partitions' results. */
  void take(Message step) {
    StoreId id = step.store();
    if (step instanceof Message.DropStore) {
      updates.remove(id);
      root = root.with(id, null);
      store.forget(id);
    } else {
      Update update = updates.get(id);
      if (update == null) {
        StoreState state = root.states().get(id);
        update = new Update(state != null ? state : store.newState(id, commit));
        updates.put(id, update);
      }
      update.state = update.state.after(step, commit);
    }
  }

  void take(int partition, Tally tally, List<ShardWriter.Result> results) {
    rows += tally.rows;
    temporalRows += tally.temporalRows;
    droppedCells += tally.droppedCells;
    events.addAll(tally.events);
    eventBytes += tally.eventBytes;
    freedBytes += tally.freedBytes;
    for (ShardWriter.Result result : results) {
      Update update = requireNonNull(update(result.store()));
      update.shards[partition] = result.shard();
      if (!result.lost().isNone()) {
        update.state = update.state.losing(result.lost());
      }
    }
  }

  private @Nullable Update update(StoreId id) {
    Update update = updates.get(id);
    StoreState state = update == null ? root.states().get(id) : null;
    if (state != null) {
      update = new Update(state);
      updates.put(id, update);
    }
    return update;
  }

  /** Removes a store, if it has no entity left and was not written after a commit. */
  boolean evict(StoreId id, long idleSince) {
    Update update = update(id);
    if (update == null
        || update.state.lastCommit() > idleSince
        || Stream.of(update.shards).anyMatch(shard -> shard.bytes() > 0)) {
      return false;
    }
    updates.remove(id);
    root = root.with(id, null);
    store.remember(update.state);
    return true;
  }

  CommitReport finish() {
    long grown = before.totals().grownBytes();
    for (Update update : updates.values()) {
      StoreState old = root.states().get(update.state.id());
      update.state = update.state.with(List.of(update.shards));
      grown += Math.max(0, update.state.heapBytes() - (old == null ? 0 : old.heapBytes()));
    }
    for (Update update : updates.values()) {
      StoreState state = update.state;
      root = root.with(state.id(), state.lastCommit() == commit ? state.seenAt(grown) : state);
    }
    Root.Totals totals = before.totals();
    store.publish(
        commit,
        root,
        new Root.Totals(
            totals.temporalRows() + temporalRows, grown, totals.freedBytes() + freedBytes));
    return new CommitReport(rows, droppedCells, Collections.unmodifiableList(events), eventBytes);
  }
}

package dev.millrace.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds the next root from what a transaction's partitions have made. */
final class Publication {
  private final MemoryStore store;
  private final long commit;
  private final Root before;
  private final Map<StoreId, StoreDraft> drafts = new HashMap<>();
  private final Set<StoreId> dropped = new HashSet<>(0);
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
      drafts.remove(id);
      root = root.with(id, null);
      store.forget(id);
      dropped.add(id);
    } else if (!(step instanceof Message.DropEntities) || draft(id) != null) {
      // Dropping entities must not create their store, which may have been dropped just before.
      StoreDraft draft = draft(id);
      if (draft == null) {
        draft = store.newStore(id, commit, dropped.contains(id));
        drafts.put(id, draft);
      }
      draft.take(step, commit);
    }
  }

  void take(int partition, PartitionCommit tally, List<ShardWriter.Result> results) {
    rows += tally.rows;
    temporalRows += tally.temporalRows;
    droppedCells += tally.droppedCells;
    events.addAll(tally.events);
    eventBytes += tally.eventBytes;
    freedBytes += tally.freedBytes;
    for (ShardWriter.Result result : results) {
      requireNonNull(draft(result.store())).take(partition, result);
    }
  }

  private @Nullable StoreDraft draft(StoreId id) {
    StoreDraft draft = drafts.get(id);
    StoreState state = draft == null ? root.states().get(id) : null;
    if (state != null) {
      draft = new StoreDraft(state);
      drafts.put(id, draft);
    }
    return draft;
  }

  /** Removes a store, if it has no entity left and was not written after a commit. */
  boolean evict(StoreId id, long idleSince) {
    StoreDraft draft = draft(id);
    if (draft == null || !draft.isEmptySince(idleSince)) {
      return false;
    }
    drafts.remove(id);
    root = root.with(id, null);
    store.remember(draft.finish(commit, 0));
    return true;
  }

  CommitReport finish() {
    long grown = before.totals().grownBytes();
    for (StoreDraft draft : drafts.values()) {
      grown += draft.grownBytes();
    }
    for (StoreDraft draft : drafts.values()) {
      StoreState state = draft.finish(commit, grown);
      root = root.with(state.id(), state);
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

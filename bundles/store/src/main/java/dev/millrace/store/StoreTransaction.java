package dev.millrace.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.Transaction;
import dev.millrace.chunk.Chunk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One commit's messages, sorted into partitions, and then what the partitions made of them. */
final class StoreTransaction implements Transaction {
  private static final class Share {
    final List<Message> messages = new ArrayList<>();
    @Nullable Tally tally;
    List<Partition.Result> results = List.of();
  }

  private final MemoryStore store;
  private final @Nullable Share[] shares;

  /** The commands, and each store's first chunk, in order: all that changes the list of stores. */
  private final List<Message> steps = new ArrayList<>();

  private long partitions;

  StoreTransaction(MemoryStore store, List<Message> messages) {
    this.store = store;
    this.shares = new Share[store.partitions.length];
    Set<StoreId> seen = new HashSet<>();
    for (Message message : messages) {
      if (seen.add(message.store()) || !(message instanceof Message.AddChunk)) {
        steps.add(message);
      }
      if (message instanceof Message.AddChunk add) {
        route(add);
      } else if (message instanceof Message.DropStore) {
        seen.remove(message.store());
        for (int partition = 0; partition < shares.length; partition++) {
          share(partition).messages.add(message);
        }
      }
    }
  }

  private void route(Message.AddChunk message) {
    int partition = Shard.of(message.store(), message.chunk().entity(), shares.length);
    if (Intake.isClean(message.chunk())) {
      share(partition).messages.add(message);
    } else {
      for (Chunk clean : Intake.clean(message.chunk())) {
        share(partition).messages.add(new Message.AddChunk(message.store(), clean));
      }
    }
  }

  private Share share(int partition) {
    Share share = shares[partition];
    if (share == null) {
      share = new Share();
      shares[partition] = share;
      partitions |= 1L << partition;
    }
    return share;
  }

  @Override
  public long partitions() {
    return partitions;
  }

  @Override
  public void apply(int partition, long commit) {
    Share share = requireNonNull(shares[partition], "the partition has no work");
    store.requireWritable();
    boolean applied = false;
    try {
      share.tally = new Tally(commit);
      share.results = store.partitions[partition].apply(share.messages, share.tally);
      share.messages.clear();
      applied = true;
    } finally {
      if (!applied) {
        store.markBroken();
      }
    }
  }

  @Override
  public CommitReport publish(long commit) {
    Root root = store.root();
    if (commit <= root.commit()) {
      throw new IllegalStateException("commit " + commit + " comes after " + root.commit());
    }
    for (Message step : steps) {
      root =
          root.with(
              step.store(),
              step instanceof Message.DropStore ? null : state(root, step).after(step));
    }
    Map<StoreId, Update> updates = new HashMap<>();
    long rows = 0;
    long droppedCells = 0;
    List<StoreEvent> events = new ArrayList<>();
    long eventBytes = 0;
    for (int partition = 0; partition < shares.length; partition++) {
      Share share = shares[partition];
      if (share != null) {
        Tally tally = requireNonNull(share.tally, "a partition was not applied");
        rows += tally.rows;
        droppedCells += tally.droppedCells;
        events.addAll(tally.events);
        eventBytes += tally.eventBytes;
        collect(root, partition, share.results, updates);
      }
    }
    for (Update update : updates.values()) {
      root =
          root.with(
              update.state.id(),
              update.state.with(List.of(update.shards), commit, update.addedBytes));
    }
    store.publish(commit, root);
    return new CommitReport(rows, droppedCells, Collections.unmodifiableList(events), eventBytes);
  }

  private StoreState state(Root root, Message message) {
    StoreState state = root.states().get(message.store());
    return state != null
        ? state
        : StoreState.empty(message.store(), store.nextRank(), shares.length);
  }

  private static final class Update {
    final StoreState state;
    final Shard[] shards;
    long addedBytes;

    Update(StoreState state) {
      this.state = state;
      this.shards = state.shards().toArray(new Shard[0]);
    }
  }

  private static void collect(
      Root root, int partition, List<Partition.Result> results, Map<StoreId, Update> updates) {
    for (Partition.Result result : results) {
      Update update = updates.get(result.store());
      if (update == null) {
        update = new Update(requireNonNull(root.states().get(result.store())));
        updates.put(result.store(), update);
      }
      update.shards[partition] = result.shard();
      update.addedBytes += result.addedBytes();
    }
  }
}

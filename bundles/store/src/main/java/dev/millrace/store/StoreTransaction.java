package dev.millrace.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.Transaction;
import dev.millrace.chunk.Chunk;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One commit's messages, sorted into partitions, and then what the partitions made of them. */
final class StoreTransaction implements Transaction {
  private static final class Share {
    final List<Message> messages = new ArrayList<>();
    @Nullable PartitionCommit tally;
    List<ShardWriter.Result> results = List.of();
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
      boolean first = seen.add(message.store());
      if (first) {
        store.prepareFor(message.store());
      }
      if (first || !(message instanceof Message.AddChunk)) {
        steps.add(message);
      }
      if (message instanceof Message.AddChunk add) {
        route(add);
      } else if (message instanceof Message.DropStore || message instanceof Message.DropEntities) {
        seen.remove(message.store());
        for (int partition = 0; partition < shares.length; partition++) {
          share(partition).messages.add(message);
        }
      }
    }
  }

  private void route(Message.AddChunk message) {
    int partition = Shard.of(message.store(), message.chunk().entity(), shares.length);
    if (ArrivingChunks.isClean(message.chunk())) {
      share(partition).messages.add(message);
    } else {
      for (Chunk clean : ArrivingChunks.clean(message.chunk())) {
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
    PartitionCommit tally = new PartitionCommit(commit);
    share.results = store.change(() -> store.partitions[partition].apply(share.messages, tally));
    share.tally = tally;
    share.messages.clear();
  }

  @Override
  public CommitReport publish(long commit) {
    Publication next = new Publication(store, commit);
    steps.forEach(next::take);
    for (int partition = 0; partition < shares.length; partition++) {
      Share share = shares[partition];
      if (share != null) {
        next.take(
            partition, requireNonNull(share.tally, "a partition was not applied"), share.results);
      }
    }
    return next.finish();
  }
}

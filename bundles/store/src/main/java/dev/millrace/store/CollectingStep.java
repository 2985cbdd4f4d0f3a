package dev.millrace.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.CollectionStep;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.StoreId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step of collection, which removes old rows or idle entities from memory. */
final class CollectingStep implements CollectionStep {
  private record Share(PartitionCommit tally, List<ShardWriter.Result> results, long nanos) {}

  private final MemoryStore store;
  private final CollectionPlan.Order order;
  private final @Nullable Share[] shares;
  private long partitions;
  private @Nullable Outcome outcome;

  CollectingStep(MemoryStore store, CollectionPlan.Order order) {
    this.store = store;
    this.order = order;
    this.shares = new Share[store.partitions.length];
    for (int i = 0; i < shares.length; i++) {
      if (!(order instanceof CollectionPlan.History history)
          || store.partitions[i].ages.oldestHistory <= history.upTo()) {
        partitions |= 1L << i;
      }
    }
  }

  @Override
  public long partitions() {
    return partitions;
  }

  @Override
  public void apply(int partition, long commit) {
    long start = System.nanoTime();
    PartitionCommit tally = new PartitionCommit(commit);
    List<ShardWriter.Result> results =
        store.change(() -> store.partitions[partition].collect(order, tally));
    shares[partition] = new Share(tally, results, System.nanoTime() - start);
  }

  @Override
  public CommitReport publish(long commit) {
    Publication next = new Publication(store, commit);
    long rows = 0;
    long entities = 0;
    long longest = 0;
    for (int partition = 0; partition < shares.length; partition++) {
      if ((partitions >>> partition & 1) != 0) {
        Share share = requireNonNull(shares[partition], "a partition was not applied");
        next.take(partition, share.tally, share.results);
        rows += share.tally.events.stream().mapToLong(event -> event.chunk().rowCount()).sum();
        entities += share.results.stream().mapToLong(result -> result.lost().lostEntities()).sum();
        longest = Math.max(longest, share.nanos);
      }
    }
    List<StoreId> stores =
        order instanceof CollectionPlan.Stores idle
            ? idle.stores().stream().filter(id -> next.evict(id, idle.idleSince())).toList()
            : List.of();
    outcome =
        new Outcome(
            order instanceof CollectionPlan.History ? rows : 0,
            order instanceof CollectionPlan.Entities ? entities : 0,
            stores,
            longest);
    Arrays.fill(shares, null);
    return next.finish();
  }

  @Override
  public Outcome outcome() {
    return requireNonNull(outcome, "it is not published");
  }
}

package dev.millrace.store;

import dev.millrace.api.store.StoreId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to remove from memory next. Old rows go in rounds, each of which takes the oldest
 * eighth of them, so that a chunk which spans many commits is copied only a few times as it
 * shrinks.
 */
final class CollectionPlan {
  /** What the partitions are to do. */
  sealed interface Order {}

  /** Remove the rows of the commits up to {@code upTo}. */
  record History(long upTo) implements Order {}

  /**
   * Evict these recordings, except for entities that were written after the commit {@code
   * idleSince}.
   */
  record Stores(List<StoreId> stores, long idleSince) implements Order {}

  /**
   * In each partition, evict about {@code bytes} of the entities that were not written after the
   * commit {@code idleSince}.
   */
  record Entities(long idleSince, long bytes) implements Order {}

  private static final int ROUNDS = 8;
  private static final int MAX_STORES_PER_STEP = 256;

  private final Partition[] partitions;
  private final GrowthLog growth = new GrowthLog();
  private long roundEnd;

  CollectionPlan(Partition[] partitions) {
    this.partitions = partitions;
  }

  synchronized void grew(long commit, long historyBytes) {
    growth.add(commit, historyBytes);
  }

  /** Null if the store is within both bounds, and no round is under way. */
  @Nullable Order next(Root root, long maxHistoryBytes, long maxBytes) {
    Order history = nextHistory(root, maxHistoryBytes);
    if (history != null || root.bytes() <= maxBytes) {
      return history;
    }
    long excess = root.bytes() - maxBytes + maxBytes / 64;
    List<StoreState> byIdleness = new ArrayList<>(root.states().values());
    byIdleness.sort(Comparator.comparingLong(StoreState::lastCommit));
    List<StoreId> idle = idleStores(root, byIdleness, maxBytes / 4, excess);
    long idlest = least(ages -> ages.longestIdle);
    if (idle.isEmpty() && idlest <= root.commit()) {
      return new Entities(idlest + (root.commit() - idlest) / 16, 1 + excess / partitions.length);
    }
    return byIdleness.isEmpty()
        ? null
        : new Stores(idle.isEmpty() ? List.of(byIdleness.get(0).id()) : idle, root.commit());
  }

  private synchronized @Nullable Order nextHistory(Root root, long maxHistoryBytes) {
    long oldest = least(ages -> ages.oldestHistory);
    if (oldest > roundEnd && oldest <= root.commit() && root.historyBytes() > maxHistoryBytes) {
      roundEnd = Math.max(oldest, growth.takeOldest(oldest, ROUNDS));
    }
    return oldest <= roundEnd ? new History(roundEnd) : null;
  }

  private long least(ToLongFunction<EvictionOrder> commit) {
    return Stream.of(partitions)
        .mapToLong(partition -> commit.applyAsLong(partition.ages))
        .min()
        .orElseThrow();
  }

  /**
   * Picks the recordings to evict. A recording is idle once the others have grown by {@code
   * idleBytes} since it was last written. An application's current blueprint stays as long as any
   * of the application's recordings does.
   */
  private static List<StoreId> idleStores(
      Root root, List<StoreState> byIdleness, long idleBytes, long excess) {
    Set<String> applications = new HashSet<>();
    Map<String, StoreId> currentBlueprints = new HashMap<>();
    for (StoreState state : byIdleness) {
      if (!state.id().isBlueprint()) {
        applications.add(state.id().applicationId());
      } else if (state.activation() != null) {
        currentBlueprints.put(state.id().applicationId(), state.id());
      }
    }
    List<StoreId> idle = new ArrayList<>();
    long bytes = 0;
    for (StoreState state : byIdleness) {
      if (bytes >= excess
          || idle.size() == MAX_STORES_PER_STEP
          || root.totals().grownBytes() - state.grownBytes() < idleBytes) {
        break;
      }
      String application = state.id().applicationId();
      if (!applications.contains(application)
          || !state.id().equals(currentBlueprints.get(application))) {
        idle.add(state.id());
        bytes += state.heapBytes();
      }
    }
    return idle;
  }
}

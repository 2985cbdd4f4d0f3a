package dev.millrace.api.store;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A transaction that removes old rows from memory, which Millrace calls collection, as in "garbage
 * collection". One step works for at most a few milliseconds in each partition.
 */
@ProviderType
public interface CollectionStep extends Transaction {
  /**
   * What a step removed from memory.
   *
   * @param rows the rows that were removed because they came in the oldest commits
   * @param entities the entities that were removed entirely, from recordings that stay in memory
   * @param stores the recordings and blueprints that were removed entirely
   * @param longestNanos the longest time that one partition took
   */
  record Outcome(long rows, long entities, List<StoreId> stores, long longestNanos) {}

  /** Returns what the step removed. Call this only after {@link #publish}. */
  Outcome outcome();
}

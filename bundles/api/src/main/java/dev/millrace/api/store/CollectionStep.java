package dev.millrace.api.store;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** A transaction that frees memory, for a few milliseconds in each partition. */
@ProviderType
public interface CollectionStep extends Transaction {
  /**
   * What a step did.
   *
   * @param rows those of the oldest commits that were removed
   * @param entities those that left whole while their recording stays
   * @param stores those that left whole
   * @param longestNanos the longest that one partition took
   */
  record Outcome(long rows, long entities, List<StoreId> stores, long longestNanos) {}

  /** Known once it is published. */
  Outcome outcome();
}

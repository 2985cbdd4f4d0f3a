package dev.millrace.api.store;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Messages that will become one commit. Call {@link #apply} for each of the {@link #partitions},
 * and then {@link #publish}. {@link StoreWriter} describes the order among transactions.
 */
@ProviderType
public interface Transaction {
  /** A bit mask of the partitions that have work. Each of them must be applied exactly once. */
  long partitions();

  /** Does one partition's share of the work. Readers do not see the result yet. */
  void apply(int partition, long commit);

  /**
   * Makes the whole transaction visible to readers, in one short step. The commit number must be
   * greater than the last one that was published.
   */
  CommitReport publish(long commit);
}

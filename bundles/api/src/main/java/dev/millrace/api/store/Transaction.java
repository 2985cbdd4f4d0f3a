package dev.millrace.api.store;

import org.osgi.annotation.versioning.ProviderType;

/** Messages on their way to being one commit. {@link StoreWriter} gives the order of the calls. */
@ProviderType
public interface Transaction {
  /** One bit for each partition that has work. Each must be applied once. */
  long partitions();

  /** Does one partition's share, unseen by readers. */
  void apply(int partition, long commit);

  /** Makes all of it visible in one short step. The number must be above the last one published. */
  CommitReport publish(long commit);
}

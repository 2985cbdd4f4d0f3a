package dev.millrace.api.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Writes to the store in transactions, each of which becomes one commit.
 *
 * <p>The store is divided by entity into partitions that share nothing, so that different threads
 * can work on them at once. The writer does not lock or order the calls. The caller must apply
 * transactions to each partition one at a time, in order of commit number, and publish them one at
 * a time in that order too. The caller must also ensure that each of those calls happens-before the
 * next.
 *
 * <p>If applying a transaction fails, the writer accepts no more. Snapshots stay intact.
 */
@ProviderType
public interface StoreWriter extends AutoCloseable {
  /** The number of partitions, which is at most 64. */
  int partitionCount();

  /**
   * Assigns messages to partitions, without changing the store yet. Any thread may call this at any
   * time.
   *
   * @throws StoreFullException if the messages include chunks, and the store has reached its limit
   */
  Transaction prepare(List<Message> messages);

  /**
   * Plans one step of freeing memory. Call this only after the previous step has been published.
   *
   * <p>Rows are removed in the order in which they were committed, except for each entity's {@link
   * dev.millrace.chunk.LastValues}. If the store is still too large, the recordings that have been
   * idle longest are removed entirely, and then the entities that have been idle longest.
   *
   * @param maxHistoryBytes the limit on {@link Snapshot#historyBytes}
   * @param maxBytes the limit on {@link Snapshot#bytes}
   * @return null if there is nothing to do
   */
  @Nullable CollectionStep collect(long maxHistoryBytes, long maxBytes);

  /**
   * Prepares, applies and publishes a transaction on the calling thread. No other transaction may
   * be under way.
   */
  CommitReport write(List<Message> messages);

  /** Gives up the right to write. Every transaction that was applied must have been published. */
  @Override
  void close();
}

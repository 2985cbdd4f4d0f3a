package dev.millrace.api.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Writes to the store in transactions, each of which becomes one commit.
 *
 * <p>The store is cut by entity into partitions that share nothing, so that they can work at once.
 * The caller keeps the order, and provides the happens-before between its calls: each partition
 * gets transactions one at a time in order of commit number, and they are published one at a time
 * in that order too. If applying one fails, the writer takes no more; snapshots stay intact.
 */
@ProviderType
public interface StoreWriter extends AutoCloseable {
  /** At most 64. */
  int partitionCount();

  /**
   * Sorts messages into partitions, changing nothing yet. Any thread may call it at any time.
   *
   * @throws StoreFullException if they have chunks, and the store has reached its limit
   */
  Transaction prepare(List<Message> messages);

  /**
   * Plans one step of freeing memory, once the step before it is published. History goes in order
   * of commit, and leaves its {@link dev.millrace.chunk.LastValues}. If the store is still too
   * large, the stores and then the entities that have been idle longest leave whole.
   *
   * @return null if there is nothing to do
   */
  @Nullable CollectionStep collect(long maxHistoryBytes, long maxBytes);

  /** Prepares, applies and publishes on this thread, while no other transaction is under way. */
  CommitReport write(List<Message> messages);

  /** Gives up the right to write. Every transaction that was applied must have been published. */
  @Override
  void close();
}

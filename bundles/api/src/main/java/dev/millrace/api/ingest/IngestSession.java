package dev.millrace.api.ingest;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.chunk.error.MillraceException;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Takes the messages of one source into the store, and commits them in the order in which they were
 * submitted. Only one thread at a time may use a session. A session needs no closing.
 */
@ProviderType
public interface IngestSession {
  /**
   * The largest number of messages that a batch should have, so that the queue can hold several
   * batches.
   */
  int batchMessages();

  /**
   * Queues a batch, waiting while the queue is full. A batch larger than the whole queue waits
   * until the queue is empty.
   *
   * @throws MillraceException as {@link #flush} does, once an earlier batch has failed
   * @throws IngestClosedException if the pipeline is gone, as when the store's bundle is updated
   */
  void submit(MessageBatch batch) throws InterruptedException;

  /**
   * Waits until all that was submitted can be queried.
   *
   * @return the session's totals
   * @throws InputException if a message was damaged and the policy is to stop. All before it are
   *     stored, and none after it.
   * @throws StoreFullException if the data does not fit in memory
   */
  IngestStats flush() throws InterruptedException;

  /**
   * Like {@link #submit}, but never waits. Returns false, without queueing the batch, if the queue
   * has no room now.
   */
  boolean trySubmit(MessageBatch batch);

  /** Completes, on any thread, once {@link #flush} would not have to wait. */
  CompletionStage<Void> whenCommitted();
}

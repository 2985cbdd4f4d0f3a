package dev.millrace.internal.hub;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The channel through which one source, such as a writer's call or a file, submits data to a hub.
 * It keeps working when the store or the pipeline is replaced. For one thread at a time.
 */
@ProviderType
public interface HubSource {
  /** How many messages a batch should have. */
  int batchMessages() throws InterruptedException;

  /** Waits until there is room for the batch. */
  void submit(MessageBatch batch) throws InterruptedException;

  /** Completes, on any thread, once {@link #flush} would not have to wait. */
  CompletionStage<Void> whenStored();

  /** Waits until all submitted batches are stored. */
  IngestStats flush() throws InterruptedException;

  /**
   * Ends the source. The result completes once the stored data has been synced, and is true if that
   * data is durable.
   */
  CompletionStage<Boolean> finish();
}

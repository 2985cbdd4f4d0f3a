package dev.millrace.internal.hub;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One source's way into a hub, which goes on if the store or the pipeline is replaced. For one
 * thread at a time.
 */
@ProviderType
public interface HubSource {
  /** How many messages a batch should have. */
  int batchMessages() throws InterruptedException;

  /** Waits until there is room for the batch. */
  void submit(MessageBatch batch) throws InterruptedException;

  /** Completes, on any thread, once {@link #flush} would not have to wait. */
  CompletionStage<Void> whenStored();

  /** Waits until all is stored. */
  IngestStats flush() throws InterruptedException;

  /**
   * Ends the source. The result comes when all that is stored is synced, and says whether it is
   * durable.
   */
  CompletionStage<Boolean> finish();
}

package dev.millrace.api.ingest;

import java.time.Duration;
import java.util.concurrent.Executor;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Runs ingestion on an application's own event loop, whose single thread must never be blocked for
 * long. The {@code inline} strategy offers this service.
 *
 * <p>Such an application uses {@link IngestSession#trySubmit} and {@link
 * IngestSession#whenCommitted}. A blocking call would keep the loop from doing the very work that
 * the call waits for.
 */
@ProviderType
public interface EventLoopIngestion {
  /**
   * Makes the strategy post its work to the loop, in turns that each last about {@code slice}. A
   * turn ends with the first task that finishes after that time is up. Each task handles one batch.
   */
  void runOn(Executor loop, Duration slice);

  /**
   * Stops using the loop, so that the threads that submit batches do the work again. The calling
   * thread does the work that was still waiting.
   */
  void leaveLoop();
}

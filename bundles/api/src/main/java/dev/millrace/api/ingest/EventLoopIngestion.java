package dev.millrace.api.ingest;

import java.time.Duration;
import java.util.concurrent.Executor;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A service of the {@code inline} strategy, for hosts whose one thread must never be held for long.
 * Such a host uses {@link IngestSession#trySubmit} and {@link IngestSession#whenCommitted}, since
 * waiting would keep its own loop from doing the work.
 */
@ProviderType
public interface EventLoopIngestion {
  /**
   * From now on the strategy posts its work to the loop, one slice at a time. A slice ends with the
   * first task that finishes after its time is up, and a task handles one batch.
   */
  void runOn(Executor loop, Duration slice);

  /** From now on callers do the work again, beginning with this one, who does what is left. */
  void leaveLoop();
}

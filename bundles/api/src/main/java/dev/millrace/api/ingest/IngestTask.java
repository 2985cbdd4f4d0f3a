package dev.millrace.api.ingest;

import dev.millrace.api.store.StoreId;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A short piece of ingestion's work. Only the first call of {@link #run} has any effect, and no
 * call throws.
 */
@ProviderType
public interface IngestTask extends Runnable {
  /** The steps of a batch, in order. */
  enum Stage {
    DECODE,
    APPLY
  }

  /**
   * The step that this task performs. A strategy that runs later stages first frees memory sooner,
   * and keeps latency low.
   */
  Stage stage();

  /**
   * The recording or blueprint of the batch's first message, or null if that is not known. This is
   * only a hint for scheduling: any thread may run the task.
   */
  @Nullable StoreId store();
}

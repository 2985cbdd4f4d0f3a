package dev.millrace.api.ingest;

import dev.millrace.api.store.StoreId;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A short piece of ingestion's work. It runs at most once, however often it is run, and never
 * throws.
 */
@ProviderType
public interface IngestTask extends Runnable {
  /** The steps of a batch, in order. */
  enum Stage {
    DECODE,
    APPLY
  }

  /** Running later stages first frees memory sooner, and keeps latency low. */
  Stage stage();

  /** The store of its batch's first message, if that is known. Any thread may still run it. */
  @Nullable StoreId store();
}

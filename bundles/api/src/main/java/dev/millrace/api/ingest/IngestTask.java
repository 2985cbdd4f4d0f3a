package dev.millrace.api.ingest;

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
}

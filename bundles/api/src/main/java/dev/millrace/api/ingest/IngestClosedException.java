package dev.millrace.api.ingest;

import dev.millrace.chunk.error.MillraceException;

/**
 * The ingestion pipeline has stopped accepting batches. Every batch that it accepted earlier is
 * committed, and nothing of the refused batch was stored.
 */
public final class IngestClosedException extends MillraceException {
  public IngestClosedException() {
    super("ingestion has stopped");
  }
}

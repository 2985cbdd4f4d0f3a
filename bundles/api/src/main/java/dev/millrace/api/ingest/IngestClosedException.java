package dev.millrace.api.ingest;

import dev.millrace.chunk.error.MillraceException;

/** The pipeline takes no more. All that it had taken is committed, and this batch is untouched. */
public final class IngestClosedException extends MillraceException {
  public IngestClosedException() {
    super("ingestion has stopped");
  }
}

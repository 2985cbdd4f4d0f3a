package dev.millrace.api.ingest;

import org.osgi.annotation.versioning.ProviderType;

/** The service that tells how ingestion is going. Reading it never holds ingestion up. */
@ProviderType
public interface IngestMetrics {
  /** Over all sessions so far. */
  IngestStats totals();
}

package dev.millrace.api.ingest;

import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that tells how ingestion is going. Reading it never holds ingestion up. Any thread
 * may ask.
 */
@ProviderType
public interface IngestMetrics {
  /** Over all sessions so far. */
  IngestStats totals();

  /** Each message's time from being handed to a session until it could be queried, so far. */
  Latencies latencies();
}

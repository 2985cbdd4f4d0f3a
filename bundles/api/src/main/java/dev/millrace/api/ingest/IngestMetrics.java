package dev.millrace.api.ingest;

import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that reports ingestion's totals and latencies. Any thread may call it, and a call
 * never delays ingestion.
 */
@ProviderType
public interface IngestMetrics {
  /** The totals of all sessions so far. */
  IngestStats totals();

  /**
   * How long the messages so far have taken, from being handed to a session until they could be
   * queried.
   */
  Latencies latencies();
}

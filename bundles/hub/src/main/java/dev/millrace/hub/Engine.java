package dev.millrace.hub;

import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.ingest.MemoryLimit;

/** The services of one store and its pipeline. They come and go together. */
public record Engine(
    Ingestor ingestor,
    IngestMetrics metrics,
    Subscriptions subscriptions,
    MemoryLimit memory,
    Health health) {
  ChunkStore store() {
    return ingestor.store();
  }
}

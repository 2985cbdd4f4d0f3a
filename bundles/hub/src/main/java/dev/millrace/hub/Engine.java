package dev.millrace.hub;

import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.internal.ingest.MemoryLimit;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * The services of one pipeline and its store, which come and go together when their bundles are
 * updated.
 */
@Component(service = Engine.class)
public final class Engine {
  final Ingestor ingestor;
  final IngestMetrics metrics;
  final Subscriptions subscriptions;
  final MemoryLimit memory;

  @Activate
  public Engine(
      @Reference Ingestor ingestor,
      @Reference IngestMetrics metrics,
      @Reference Subscriptions subscriptions,
      @Reference MemoryLimit memory) {
    this.ingestor = ingestor;
    this.metrics = metrics;
    this.subscriptions = subscriptions;
    this.memory = memory;
  }

  ChunkStore store() {
    return ingestor.store();
  }
}

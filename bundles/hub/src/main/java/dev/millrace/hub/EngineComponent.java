package dev.millrace.hub;

import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.ingest.MemoryLimit;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Tells the hub when ingestion comes and goes, as it does when the store's bundle is updated. */
@Component(
    service = {},
    immediate = true)
public final class EngineComponent {
  private final HubComponent hubs;

  @Activate
  public EngineComponent(
      @Reference HubComponent hubs,
      @Reference Ingestor ingestor,
      @Reference IngestMetrics metrics,
      @Reference Subscriptions subscriptions,
      @Reference MemoryLimit memory,
      @Reference Health health) {
    this.hubs = hubs;
    hubs.setEngine(new Engine(ingestor, metrics, subscriptions, memory, health));
  }

  @Deactivate
  void deactivate() {
    hubs.setEngine(null);
  }
}

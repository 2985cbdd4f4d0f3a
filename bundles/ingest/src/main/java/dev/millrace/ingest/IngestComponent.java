package dev.millrace.ingest;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.ChunkStore;
import java.util.List;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Wires a {@link Pipeline} to the store and the strategies in the service registry. */
@Component(service = {Ingestor.class, IngestMetrics.class})
public final class IngestComponent implements Ingestor, IngestMetrics {
  private final Pipeline pipeline;

  @Activate
  public IngestComponent(@Reference ChunkStore store) {
    pipeline = new Pipeline(store);
  }

  @Deactivate
  void deactivate() {
    pipeline.close();
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  void addStrategy(IngestStrategy strategy) {
    pipeline.addStrategy(strategy);
  }

  void removeStrategy(IngestStrategy strategy) {
    pipeline.removeStrategy(strategy);
  }

  @Override
  public IngestSession open(DamagePolicy onDamage) {
    return pipeline.open(onDamage);
  }

  @Override
  public List<String> strategies() {
    return pipeline.strategies();
  }

  @Override
  public IngestSettings settings() {
    return pipeline.settings();
  }

  @Override
  public void configure(IngestSettings settings) {
    pipeline.configure(settings);
  }

  @Override
  public IngestStats totals() {
    return pipeline.totals();
  }
}

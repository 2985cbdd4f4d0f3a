package dev.millrace.itests.osgi;

import static org.junit.Assert.assertEquals;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.ingest.RecordingFormat;
import dev.millrace.query.Queries;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.inject.Inject;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;

/** The bundles find each other through Declarative Services, inside a real Felix. */
@RunWith(PaxExam.class)
public class ServiceRegistryIT {
  @Inject BundleContext context;
  @Inject ChunkStore store;
  @Inject Ingestor ingestor;
  @Inject IngestMetrics metrics;
  @Inject RecordingFormat format;

  @Configuration
  public Option[] configuration() throws IOException {
    return new Option[] {Distribution.bundles("millrace-worker-inline.jar")};
  }

  private void ingest(String fixture) throws Exception {
    try (ByteSource bytes = ByteSource.of(Path.of("fixtures", fixture))) {
      ingestor.ingest(
          format.open(
              bytes,
              warning -> {
                throw warning;
              }),
          DamagePolicy.STOP);
    }
  }

  @Test
  public void ingestsARealFileWithEitherStrategy() throws Exception {
    assertEquals(
        List.of("inline", "partitioned"),
        ingestor.strategies().stream().map(StrategyStatus::name).toList());
    ingest("clears.rrd");
    CellRef value =
        Queries.latestAt(
            store.snapshot().recordings().get(0),
            EntityPath.parse("/tree/leaf"),
            "Scalars:scalars",
            "frame",
            5);
    assertEquals(List.of(4.0), value.cell().toList());

    for (Bundle bundle : context.getBundles()) {
      if (bundle.getSymbolicName().equals("dev.millrace.worker.partitioned")) {
        bundle.stop();
      }
    }
    assertEquals(
        List.of("inline"), ingestor.strategies().stream().map(StrategyStatus::name).toList());
    ingest("tensors.rrd");
    assertEquals(13 + 12, metrics.totals().rows());
  }
}

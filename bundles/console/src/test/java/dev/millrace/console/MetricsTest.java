package dev.millrace.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.hub.PluginStatus;
import dev.millrace.internal.ingest.MemoryStats;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetricsTest {
  @Test
  void openCallsAreCountedByRole() {
    List<HubStatus.Client> clients =
        Stream.of("catalog", "writer", "catalog")
            .map(role -> new HubStatus.Client("127.0.0.1:1", role, 0, 0, 0))
            .toList();
    MemoryStats memory = new MemoryStats(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    Metrics metrics = new Metrics();
    metrics.add(
        new HubStatus(
            0, "", IngestStats.NONE, 0, 0, memory, null, null, null, clients, 0, 0, List.of()),
        new PluginStatus(
            List.of(),
            IngestSettings.defaults(),
            List.of(),
            List.of(),
            Map.of(),
            Map.of(),
            Map.of()));

    assertThat(PrometheusTextFormatWriter.create().toDebugString(metrics.build()))
        .contains(
            "millrace_clients{role=\"catalog\"} 2.0",
            "millrace_clients{role=\"writer\"} 1.0",
            "millrace_clients{role=\"viewer\"} 0.0");
  }
}

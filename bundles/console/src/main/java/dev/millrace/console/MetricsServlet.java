package dev.millrace.console;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** {@code /metrics}, in Prometheus's text format. */
final class MetricsServlet extends HttpServlet {
  private final Hub hub;

  private final HubAdmin admin;

  MetricsServlet(Hub hub, HubAdmin admin) {
    this.admin = admin;
    this.hub = hub;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Metrics metrics = new Metrics();
    boolean ready = hub.isReady();
    try {
      if (ready) {
        metrics.add(hub.status(), admin.plugins());
      }
    } catch (IngestClosedException | InterruptedException stopping) {
      ready = false;
    }
    metrics.gauge("ready", "1 while the hub takes data", ready ? 1 : 0);
    response.setContentType(PrometheusTextFormatWriter.CONTENT_TYPE);
    PrometheusTextFormatWriter.create().write(response.getOutputStream(), metrics.build());
  }
}

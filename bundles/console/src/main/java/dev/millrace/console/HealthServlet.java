package dev.millrace.console;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.journal.JournalStats;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code /healthz}: whether the hub can store what it is sent. */
final class HealthServlet extends HttpServlet {
  static final String NOT_READY = "the hub is loading its journal, or stopping";

  private final Hub hub;

  HealthServlet(Hub hub) {
    this.hub = hub;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String problem = problem();
    Replies.text(response, problem == null ? 200 : 503, Objects.requireNonNullElse(problem, "ok"));
  }

  private @Nullable String problem() {
    try {
      if (!hub.isReady()) {
        return NOT_READY;
      }
      JournalStats journal = hub.status().journal();
      return journal == null || journal.waitingFor() == null
          ? null
          : "writers wait, since " + journal.waitingFor();
    } catch (IngestClosedException | InterruptedException stopping) {
      return NOT_READY;
    }
  }
}

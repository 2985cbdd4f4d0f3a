package dev.millrace.console;

import dev.millrace.internal.hub.Hub;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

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
    String problem = hub.problem();
    Replies.text(response, problem == null ? 200 : 503, Objects.requireNonNullElse(problem, "ok"));
  }
}

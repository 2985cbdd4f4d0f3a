package dev.millrace.console;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.InputException;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.log.Log;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The console's JSON routes under {@code /api}. GET routes read, and POST routes change the hub.
 */
final class ApiServlet extends HttpServlet {
  /**
   * The answer to the page's regular poll. {@code run} changes when the console restarts, which
   * tells the page to discard its old samples.
   */
  private record Live(
      String run,
      String url,
      HubStatus status,
      StoredRowCounter.@Nullable Count holdings,
      List<Problems.Problem> problems,
      List<String> holding,
      List<History.Sample> samples,
      List<History.Swap> swaps) {}

  private final String run = UUID.randomUUID().toString();
  private final Hub hub;
  private final HubServices services;
  private final HubAdmin admin;
  private final Supplier<String> url;
  private final History history;
  private final Problems problems;
  private final StoredRowCounter holdings;
  private final RoleCheck roles;
  private final Log log;
  private final TablePages tables;

  /**
   * Costly reads take turns, so that they cannot take over the hub's cores however many pages are
   * open.
   */
  private final Semaphore turn = new Semaphore(1, true);

  ApiServlet(
      HubServices services,
      RoleCheck roles,
      History history,
      Problems problems,
      Supplier<String> url,
      Log log) {
    this.services = services;
    this.hub = services.hub();
    this.admin = services.admin();
    this.url = url;
    this.history = history;
    this.problems = problems;
    this.holdings = new StoredRowCounter(services.recordings());
    this.roles = roles;
    this.log = log;
    this.tables = new TablePages(services.tables());
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    try {
      if (!hub.isReady()) {
        Replies.text(response, 503, HealthServlet.NOT_READY);
      } else {
        route(request.getMethod() + " " + request.getPathInfo(), request, response);
      }
    } catch (IngestClosedException | InterruptedException stopping) {
      Replies.text(response, 503, HealthServlet.NOT_READY);
    } catch (InputException damage) {
      Replies.text(response, 500, String.valueOf(damage.getMessage()));
    } catch (MillraceException e) {
      Replies.text(response, 400, String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      boolean unreadable = e instanceof org.eclipse.jetty.http.HttpException;
      if (!unreadable) {
        log.warn("the console cannot answer: " + e);
      }
      Replies.text(
          response,
          unreadable ? 400 : 500,
          unreadable ? "the query string is not UTF-8" : "the console cannot answer: " + e);
    }
  }

  private void route(String route, HttpServletRequest request, HttpServletResponse response)
      throws IOException, InterruptedException {
    QueryString given = new QueryString(request);
    Access.Pass pass = RoleCheck.passOf(request);
    switch (route) {
      case "GET /live" -> Replies.json(response, live(given));
      case "GET /plugins" -> Replies.json(response, admin.plugins());
      case "GET /recording" ->
          Replies.json(response, inTurn(() -> RecordingPage.read(services, given)));
      case "GET /runs" -> Replies.json(response, inTurn(() -> RunsPage.read(admin, given)));
      case "GET /comparison" ->
          Replies.json(response, inTurn(() -> Comparison.read(services, given)));
      case "GET /line" -> Replies.json(response, inTurn(() -> wholeLine(given)));
      case "GET /tables" -> Replies.json(response, inTurn(tables::list));
      case "GET /table" -> Replies.json(response, inTurn(() -> tables.page(given)));
      case "GET /role" ->
          Replies.json(response, Map.of("role", pass.role().toString(), "token", pass.hasToken()));
      case "GET /ticket" -> Replies.json(response, Map.of("ticket", roles.ticketFor(request)));
      case "GET /export" -> Download.send(services, given, response);
      case "POST /strategy" -> {
        admin.setStrategy(given.text("name"));
        pass.record("chose the strategy " + given.text("name"));
        history.note(hub.status().strategy());
        Replies.json(response, admin.plugins());
      }
      case "POST /subscriber/start", "POST /subscriber/stop" -> {
        admin.setSubscriber(given.text("name"), route.endsWith("start"));
        pass.record(
            (route.endsWith("start") ? "started" : "stopped")
                + " the subscriber "
                + given.text("name"));
        Replies.json(response, admin.plugins());
      }
      default -> Replies.text(response, 404, "there is no such route");
    }
  }

  private String wholeLine(QueryString given) {
    try (Reading recording = services.open(given.text("recording"), DamagePolicy.STOP)) {
      return TextLogView.whole(
          recording, EntityPath.parse(given.text("entity")), given.text("row"));
    }
  }

  private Live live(QueryString given) throws InterruptedException {
    List<String> holding =
        admin.plugins().subscribers().stream()
            .filter(one -> one.state() == SubscriberStatus.State.HOLDING)
            .map(SubscriberStatus::name)
            .toList();
    long after = run.equals(given.optional("run")) ? given.count("after", 0) : 0;
    return new Live(
        run,
        url.get(),
        hub.status(),
        holdings.get(),
        problems.list(),
        holding,
        history.after(after),
        history.swaps());
  }

  @FunctionalInterface
  private interface Read {
    Object get() throws IOException, InterruptedException;
  }

  private Object inTurn(Read read) throws IOException, InterruptedException {
    turn.acquire();
    try {
      return read.get();
    } finally {
      turn.release();
    }
  }
}

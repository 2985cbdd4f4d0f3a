package dev.millrace.console;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.store.Message;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubFullException;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.rrd.EnvelopeEncoder;
import dev.millrace.internal.rrd.TableMessage;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rerun's {@code ReadMessages}, {@code ReadTables} and catalog as gRPC-Web, for its web viewer. */
final class ViewerServlet extends HttpServlet {
  static final String SERVICE = "/rerun.sdk_comms.v1alpha1.MessageProxyService";

  static final String CATALOG = "/" + Catalog.SERVICE;

  /** The viewer asks for this before it calls the catalog. */
  static final String VERSION = "/version";

  private static final String RERUN_ORIGINS =
      "https?://(localhost|127\\.0\\.0\\.1|([a-z0-9-]+\\.)*rerun\\.io)(:\\d+)?";
  private static final int RESOURCE_EXHAUSTED = 8;
  private static final int UNIMPLEMENTED = 12;
  private static final int UNAVAILABLE = 14;

  /** A gRPC status. */
  private record Ending(int code, String message) {}

  /** Sends what has come for a viewer, and returns false if nothing has. */
  @FunctionalInterface
  private interface Step {
    boolean run() throws IOException, InterruptedException;
  }

  /** Each call holds one of Jetty's 200 threads, and a live viewer makes two calls. */
  private static final int MAX_CALLS = 128;

  private static final int MAX_REQUEST_BYTES = 4 << 20;

  private final HubServices hub;
  private final Pattern origins;
  private final Supplier<@Nullable Catalog> catalog;
  private final Semaphore calls = new Semaphore(MAX_CALLS);
  private volatile boolean destroyed;

  ViewerServlet(HubServices hub, Supplier<@Nullable Catalog> catalog, List<String> patterns) {
    this.catalog = catalog;
    this.hub = hub;
    this.origins =
        Pattern.compile(
            Stream.concat(Stream.of(RERUN_ORIGINS), patterns.stream().map(ViewerServlet::regex))
                .collect(Collectors.joining("|")),
            Pattern.CASE_INSENSITIVE);
  }

  private static String regex(String pattern) {
    return Stream.of(pattern.replaceFirst("/$", "").split("\\*", -1))
        .map(Pattern::quote)
        .collect(Collectors.joining(".*"));
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    String origin = request.getHeader("Origin");
    response.setHeader("Vary", "Origin");
    if (origin != null && !origins.matcher(origin).matches()) {
      Replies.text(
          response,
          403,
          "Pages of "
              + origin
              + " may not read the hub, unless it is started with ‹cors-allow-origin›.");
      return;
    } else if (origin != null) {
      response.setHeader("Access-Control-Allow-Origin", origin);
      response.setHeader("Access-Control-Allow-Credentials", "true");
    }
    super.service(request, response);
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    boolean known = request.getServletPath().equals(VERSION);
    Replies.text(response, known ? 200 : 405, known ? "Millrace" : "This takes POST.");
  }

  @Override
  protected void doOptions(HttpServletRequest request, HttpServletResponse response) {
    response.setHeader("Access-Control-Allow-Methods", "GET, POST");
    response.setHeader(
        "Access-Control-Allow-Headers", request.getHeader("Access-Control-Request-Headers"));
    response.setHeader("Access-Control-Allow-Private-Network", "true");
    response.setStatus(204);
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (!String.valueOf(request.getContentType()).matches("application/grpc-web(\\+proto)?")) {
      Replies.text(response, 415, "This takes application/grpc-web+proto.");
      return;
    }
    byte[] framed = request.getInputStream().readNBytes(MAX_REQUEST_BYTES);
    Peer peer = new Peer(request, response);
    peer.waitForever();
    response.setContentType("application/grpc-web+proto");
    response.flushBuffer();
    GrpcWebFrames out = new GrpcWebFrames(response.getOutputStream());
    Ending ending = serve(request, framed, peer, out);
    out.end(ending.code(), ending.message());
  }

  private Ending serve(HttpServletRequest request, byte[] framed, Peer peer, GrpcWebFrames out)
      throws IOException {
    String method = String.valueOf(request.getPathInfo());
    Catalog browsed = request.getServletPath().equals(CATALOG) ? catalog.get() : null;
    byte[] message = GrpcWebFrames.onlyMessage(framed);
    if (browsed != null && message == null) {
      return new Ending(
          Catalog.Refusal.INVALID_ARGUMENT,
          "the request is not one uncompressed message of up to 4 MiB");
    } else if (browsed == null
        && !method.equals("/ReadMessages")
        && !method.equals("/ReadTables")) {
      return new Ending(
          UNIMPLEMENTED,
          "this port serves only ReadMessages, ReadTables and the catalog, if that is running");
    } else if (!calls.tryAcquire()) {
      return new Ending(RESOURCE_EXHAUSTED, MAX_CALLS / 2 + " web viewers are connected already");
    }
    try (Clients.Client viewer =
        hub.hub().clients().admit(ClientLimits.Kind.READER, peer.address())) {
      if (browsed != null) {
        viewer.showAs("catalog");
        browsed.answer(
            method.substring(1), requireNonNull(message), new WebCall(request, peer, out));
        return new Ending(0, "");
      } else if (method.equals("/ReadTables")) {
        sendTables(peer, out);
      } else {
        sendMessages(viewer, peer, out);
      }
    } catch (Catalog.Refusal e) {
      return new Ending(e.code, String.valueOf(e.getMessage()));
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (HubFullException e) {
      return new Ending(RESOURCE_EXHAUSTED, String.valueOf(e.getMessage()));
    } catch (InterruptedException | IngestClosedException stopping) {
      // The status below tells the viewer that the hub is stopping.
    } finally {
      calls.release();
    }
    return new Ending(UNAVAILABLE, "the hub is stopping");
  }

  private void sendMessages(Clients.Client viewer, Peer peer, GrpcWebFrames out)
      throws IOException, InterruptedException {
    // Compression pays on a network, and only costs within this machine.
    EnvelopeEncoder encoder = new EnvelopeEncoder(!peer.address().getAddress().isLoopbackAddress());
    try (Hub.Feed feed = hub.hub().follow(viewer)) {
      repeat(
          peer,
          () -> {
            Message next = feed.next();
            if (next != null) {
              out.send(encoder.encode(next));
            }
            return next != null;
          });
    }
  }

  private void sendTables(Peer peer, GrpcWebFrames out) throws IOException, InterruptedException {
    HubTables.Feed feed = hub.tables().follow();
    repeat(
        peer,
        () -> {
          byte[] table =
              Optional.ofNullable(feed.next())
                  .flatMap(entry -> TableMessage.forViewer(entry, hub.hub().clients()::warn))
                  .orElse(null);
          if (table != null) {
            out.send(table);
          }
          return table != null;
        });
  }

  /** A call of the catalog. */
  private final class WebCall implements Catalog.Call {
    private static final long PAUSE_MILLIS = 500;

    private final HttpServletRequest request;
    private final Peer peer;
    private final GrpcWebFrames out;

    WebCall(HttpServletRequest request, Peer peer, GrpcWebFrames out) {
      this.request = request;
      this.peer = peer;
      this.out = out;
    }

    @Override
    public @Nullable String header(String name) {
      return name.endsWith("-bin") ? null : request.getHeader(name);
    }

    @Override
    public boolean isLocal() {
      return peer.address().getAddress().isLoopbackAddress();
    }

    @Override
    public void send(int field, byte[] bytes, int at, int length) {
      try {
        out.send(Envelope.ofField(field, bytes, at, length));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void pause() throws InterruptedException {
      Thread.sleep(PAUSE_MILLIS);
      if (destroyed || !peer.isConnected()) {
        throw new InterruptedException();
      }
    }
  }

  /** Goes on until the viewer is gone or the console stops. */
  private void repeat(Peer peer, Step step) throws IOException, InterruptedException {
    while (!destroyed) {
      if (!step.run() && !peer.isConnected()) {
        throw new EOFException("the viewer has gone");
      }
    }
  }

  @Override
  public void destroy() {
    destroyed = true;
  }
}

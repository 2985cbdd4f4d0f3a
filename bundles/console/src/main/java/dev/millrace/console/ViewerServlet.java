package dev.millrace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.store.Message;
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
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rerun's {@code ReadMessages} and {@code ReadTables} as gRPC-Web, for its web viewer. */
final class ViewerServlet extends HttpServlet {
  static final String SERVICE = "/rerun.sdk_comms.v1alpha1.MessageProxyService";

  private static final String RERUN_ORIGINS =
      "https?://(localhost|127\\.0\\.0\\.1|([a-z0-9-]+\\.)*rerun\\.io)(:\\d+)?";
  private static final int MESSAGE = 0;
  private static final int TRAILERS = 0x80;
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

  /** Each holds one of Jetty's 200 threads, and a viewer makes two. */
  private static final int MAX_CALLS = 128;

  private final HubServices hub;
  private final Pattern origins;
  private final Semaphore calls = new Semaphore(MAX_CALLS);
  private volatile boolean destroyed;

  ViewerServlet(HubServices hub, List<String> patterns) {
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
  protected void doOptions(HttpServletRequest request, HttpServletResponse response) {
    response.setHeader("Access-Control-Allow-Methods", "POST");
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
    // Neither request has any field.
    request.getInputStream().readNBytes(1024);
    Peer peer = new Peer(request, response);
    peer.waitForever();
    response.setContentType("application/grpc-web+proto");
    response.flushBuffer();
    OutputStream out = response.getOutputStream();
    Ending ending = serve(String.valueOf(request.getPathInfo()), peer, out);
    byte[] trailers =
        ("grpc-status:"
                + ending.code()
                + "\r\ngrpc-message:"
                + URLEncoder.encode(ending.message(), UTF_8).replace("+", "%20")
                + "\r\n")
            .getBytes(UTF_8);
    frame(out, TRAILERS, trailers);
  }

  private Ending serve(String method, Peer peer, OutputStream out) throws IOException {
    if (!method.equals("/ReadMessages") && !method.equals("/ReadTables")) {
      return new Ending(UNIMPLEMENTED, "this port serves only ReadMessages and ReadTables");
    } else if (!calls.tryAcquire()) {
      return new Ending(RESOURCE_EXHAUSTED, MAX_CALLS / 2 + " web viewers are connected already");
    }
    try (Clients.Client viewer =
        hub.hub().clients().admit(ClientLimits.Kind.READER, peer.address())) {
      if (method.equals("/ReadTables")) {
        sendTables(peer, out);
      } else {
        sendMessages(viewer, peer, out);
      }
    } catch (HubFullException e) {
      return new Ending(RESOURCE_EXHAUSTED, String.valueOf(e.getMessage()));
    } catch (InterruptedException | IngestClosedException stopping) {
      // That is what the ending says.
    } finally {
      calls.release();
    }
    return new Ending(UNAVAILABLE, "the hub is stopping");
  }

  private void sendMessages(Clients.Client viewer, Peer peer, OutputStream out)
      throws IOException, InterruptedException {
    // Compression pays on a network, and only costs within this machine.
    EnvelopeEncoder encoder = new EnvelopeEncoder(!peer.address().getAddress().isLoopbackAddress());
    try (Hub.Feed feed = hub.hub().follow(viewer)) {
      repeat(
          peer,
          () -> {
            Message next = feed.next();
            if (next != null) {
              Envelope envelope = encoder.encode(next);
              out.write(prefix(MESSAGE, envelope.size()));
              envelope.writeTo(out);
              out.flush();
            }
            return next != null;
          });
    }
  }

  private void sendTables(Peer peer, OutputStream out) throws IOException, InterruptedException {
    HubTables.Feed feed = hub.tables().follow();
    repeat(
        peer,
        () -> {
          byte[] table =
              Optional.ofNullable(feed.next())
                  .flatMap(entry -> TableMessage.forViewer(entry, hub.hub().clients()::warn))
                  .orElse(null);
          if (table != null) {
            frame(out, MESSAGE, table);
          }
          return table != null;
        });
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

  private static byte[] prefix(int flags, int length) {
    return ByteBuffer.allocate(5).put((byte) flags).putInt(length).array();
  }

  private static void frame(OutputStream out, int flags, byte[] body) throws IOException {
    out.write(prefix(flags, body.length));
    out.write(body);
    out.flush();
  }
}

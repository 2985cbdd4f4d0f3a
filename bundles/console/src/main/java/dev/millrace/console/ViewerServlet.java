package dev.millrace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.hub.LocalAccess;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.List;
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
  private static final int UNAVAILABLE = 14;

  /** Each holds one of Jetty's 200 threads, and a viewer makes two. */
  private static final int MAX_CALLS = 128;

  private final LocalAccess hub;
  private final Pattern origins;
  private final Semaphore calls = new Semaphore(MAX_CALLS);

  ViewerServlet(LocalAccess hub, List<String> patterns) {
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
              + " may not read the hub, unless it is started with --cors-allow-origin.");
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
    LocalAccess.Ending ending = serve(request.getRequestURI().substring(1), peer, out);
    byte[] trailers =
        ("grpc-status:"
                + ending.code()
                + "\r\ngrpc-message:"
                + URLEncoder.encode(ending.message(), UTF_8).replace("+", "%20")
                + "\r\n")
            .getBytes(UTF_8);
    frame(out, TRAILERS, trailers.length, new ByteArrayInputStream(trailers));
  }

  private LocalAccess.Ending serve(String method, Peer peer, OutputStream out) {
    if (!calls.tryAcquire()) {
      return new LocalAccess.Ending(
          RESOURCE_EXHAUSTED, MAX_CALLS / 2 + " web viewers are connected already");
    }
    try {
      return hub.serveViewer(
          method, peer, (length, message) -> frame(out, MESSAGE, length, message));
    } catch (InterruptedException stopping) {
      return new LocalAccess.Ending(UNAVAILABLE, "the hub is stopping");
    } finally {
      calls.release();
    }
  }

  private static void frame(OutputStream out, int flags, int length, InputStream body)
      throws IOException {
    out.write(ByteBuffer.allocate(5).put((byte) flags).putInt(length).array());
    body.transferTo(out);
    out.flush();
  }
}

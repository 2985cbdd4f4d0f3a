package dev.millrace.console;

import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.Role;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.io.EndPoint;
import org.jspecify.annotations.Nullable;

/**
 * Checks the role of each request to the console's port. Every route needs a role, unless {@link
 * #roleFor} lists it as open.
 */
final class RoleCheck {
  private static final String PASS = RoleCheck.class.getName();
  private static final long TICKET_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final int MAX_TICKETS = 1000;

  private record Ticket(@Nullable String authorization, long issuedNanos) {}

  private final Access access;
  private final Clients clients;
  private final Map<String, Ticket> tickets = new ConcurrentHashMap<>();

  RoleCheck(Access access, Clients clients) {
    this.access = access;
    this.clients = clients;
  }

  /**
   * The page's own files need no role, so that the page can ask for a token. They hold none of the
   * hub's data.
   */
  private static Role roleFor(HttpServletRequest request) {
    String servlet = request.getServletPath();
    boolean reads = request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
    if (servlet.equals(ViewerServlet.SERVICE) || servlet.equals(ViewerServlet.CATALOG)) {
      return request.getMethod().equals("OPTIONS") ? Role.NONE : Role.READ;
    } else if (servlet.equals("/healthz")
        || servlet.equals(ViewerServlet.VERSION)
        || (PageServlet.isPage(request.getRequestURI()) && !servlet.equals("/api"))) {
      return Role.NONE;
    }
    return reads ? Role.READ : Role.ADMIN;
  }

  /** The permission of a request that is being served. */
  static Access.Pass passOf(HttpServletRequest request) {
    return (Access.Pass) request.getAttribute(PASS);
  }

  /**
   * Issues a ticket that stands in for the request's token in one download. A link cannot carry a
   * header, and the token itself must not appear in a URL.
   */
  String ticketFor(HttpServletRequest request) {
    tickets
        .values()
        .removeIf(
            ticket ->
                System.nanoTime() - ticket.issuedNanos > TICKET_NANOS
                    || tickets.size() >= MAX_TICKETS);
    String id = UUID.randomUUID().toString();
    tickets.put(id, new Ticket(request.getHeader("Authorization"), System.nanoTime()));
    return id;
  }

  private @Nullable String authorizationOf(HttpServletRequest request) {
    Matcher id =
        Pattern.compile("(?:^|&)ticket=([0-9a-f-]+)")
            .matcher(String.valueOf(request.getQueryString()));
    Ticket ticket =
        request.getRequestURI().equals("/api/export") && id.find()
            ? tickets.remove(id.group(1))
            : null;
    return ticket != null && System.nanoTime() - ticket.issuedNanos <= TICKET_NANOS
        ? ticket.authorization
        : request.getHeader("Authorization");
  }

  void serve(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Role needed = roleFor(request);
    if (needed == Role.NONE) {
      chain.doFilter(request, response);
      return;
    }
    EndPoint socket = Peer.socketOf(request);
    SocketAddress address = socket.getRemoteSocketAddress();
    Access.Pass pass;
    try {
      pass = access.admit(needed, authorizationOf(request), address);
    } catch (Access.Denial denial) {
      clients.refused(address, String.valueOf(denial.getMessage()));
      refuse(denial, request, response);
      return;
    }
    try (pass) {
      request.setAttribute(PASS, pass);
      pass.withdrawn().thenRun(socket::close);
      chain.doFilter(request, response);
    }
  }

  /**
   * Sends a refusal that pages of any origin may read, so that Rerun's web viewer can show it. It
   * reveals none of the hub's data.
   */
  private static void refuse(
      Access.Denial denial, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (request.getHeader("Origin") != null) {
      response.setHeader("Access-Control-Allow-Origin", request.getHeader("Origin"));
      response.setHeader("Access-Control-Allow-Credentials", "true");
    }
    if (!denial.identified) {
      response.setHeader("WWW-Authenticate", "Bearer");
    }
    Replies.text(response, denial.identified ? 403 : 401, String.valueOf(denial.getMessage()));
  }
}

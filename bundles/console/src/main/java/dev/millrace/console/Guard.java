package dev.millrace.console;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps other web sites from calling the console, from framing it, and from reaching it by DNS
 * rebinding. All other requests go on to the {@link RoleCheck}.
 */
final class Guard extends HttpFilter {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

  /** IP addresses and localhost, which another site cannot use for DNS rebinding. */
  private static final Pattern FIXED_HOSTS =
      Pattern.compile("\\d+\\.\\d+\\.\\d+\\.\\d+|\\[[0-9a-f:.]+]|(.+\\.)?localhost");

  private final Set<String> hosts;
  private final RoleCheck roles;

  Guard(ConsoleComponent.Settings settings, RoleCheck roles) {
    this.roles = roles;
    hosts =
        Stream.concat(Stream.of(settings.hosts()), Stream.of(settings.bind(), ownName()))
            .map(Guard::hostName)
            .collect(Collectors.toSet());
  }

  /**
   * The machine's name. It is not taken from {@link InetAddress}, which may wait long for a name
   * server.
   */
  private static String ownName() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException notLinux) {
      return "localhost";
    }
  }

  private static String hostName(String authority) {
    return authority.toLowerCase(Locale.ROOT).replaceFirst("\\.?(:\\d*)?$", "");
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    response.setHeader("Content-Security-Policy", POLICY);
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Referrer-Policy", "no-referrer");
    response.setHeader("Cache-Control", "no-store");
    String authority = Objects.requireNonNullElse(request.getHeader("Host"), "");
    String host = hostName(authority);
    if (!FIXED_HOSTS.matcher(host).matches() && !hosts.contains(host)) {
      Replies.text(
          response,
          403,
          "The console does not go by the name '"
              + host
              + "'. Use its IP address, or start the hub with ‹console-host›.");
    } else if (!Set.of(ViewerServlet.SERVICE, ViewerServlet.CATALOG, ViewerServlet.VERSION)
            .contains(request.getServletPath())
        && isForeign(request, authority)) {
      Replies.text(response, 403, "Pages of another origin may not call the console.");
    } else {
      roles.serve(request, response, chain);
    }
  }

  /**
   * Whether a request comes from another site's page. Following a link to the console is always
   * allowed. The scheme is not compared, since a proxy may change it.
   */
  private static boolean isForeign(HttpServletRequest request, String authority) {
    String origin = request.getHeader("Origin");
    String site = Objects.requireNonNullElse(request.getHeader("Sec-Fetch-Site"), "none");
    return (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(authority))
        || (request.getServletPath().equals("/api") && site.matches("same-site|cross-site"));
  }
}

package dev.millrace.internal.transport;

import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Set;

/** A hub's host and port, parsed from a URL in one of Rerun's forms. */
public record HubUrl(String host, int port, boolean secure) {
  private static final int DEFAULT_PORT = 9876;

  public static HubUrl parse(String text) {
    try {
      URI url = new URI(text);
      String scheme = String.valueOf(url.getScheme());
      boolean secure = Set.of("rerun", "rerun+https", "https").contains(scheme);
      if ((secure || Set.of("rerun+http", "http").contains(scheme))
          && url.getHost() != null
          && url.getPort() <= 65535
          && Set.of("", "/", "/proxy", "/proxy/").contains(String.valueOf(url.getPath()))) {
        return new HubUrl(
            url.getHost().replaceAll("[\\[\\]]", ""),
            url.getPort() < 0 ? DEFAULT_PORT : url.getPort(),
            secure);
      }
    } catch (URISyntaxException e) {
      throw notOne(text);
    }
    throw notOne(text);
  }

  private static HubException notOne(String text) {
    return new HubException(
        "'" + text + "' is not a hub's URL, such as " + HubClients.DEFAULT_URL, true);
  }

  /**
   * Whether the host is this machine. No name is looked up, since it could resolve differently by
   * the time it is used.
   */
  public boolean isLoopback() {
    return host.matches("localhost|127(\\.[0-9]+){3}|::1|0:0:0:0:0:0:0:1");
  }
}

package dev.millrace.internal.hub;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a hub's console is served.
 *
 * @param port null for {@value #DEFAULT_PORT}, or any free one if that is taken; 0 for any free one
 * @param hosts the names by which it may be reached, besides localhost, its own and all IP
 *     addresses
 * @param viewerOrigins the pages that may read from the hub besides those that Rerun allows, as
 *     patterns with {@code *}
 * @param hub whose address and TLS it shares
 */
public record ConsoleSettings(
    HubSettings hub, @Nullable Integer port, List<String> hosts, List<String> viewerOrigins) {
  public static final int DEFAULT_PORT = 9880;

  public ConsoleSettings {
    hosts = List.copyOf(hosts);
    viewerOrigins = List.copyOf(viewerOrigins);
  }
}

package dev.millrace.cli;

import dev.millrace.internal.hub.HubConsole;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Whether and where {@code serve} offers its console. */
final class ConsoleOptions {
  @Option(
      names = "--console-port",
      paramLabel = "N",
      description =
          "The port of the web console, which also serves /healthz, /metrics and the data"
              + " for Rerun's web viewer. It uses the hub's --bind address and its TLS. Default: "
              + HubConsole.DEFAULT_PORT
              + ", or any free port if that one is taken.")
  @Nullable Integer port;

  @Option(
      names = "--no-console",
      description =
          "Do not open the console's port, so there is no web console, /healthz, /metrics"
              + " or data for the web viewer. Only the subscribers that you name or install are"
              + " started.")
  boolean off;

  @Option(
      names = "--console-host",
      paramLabel = "NAME",
      description =
          "A further host name under which browsers may reach the console. By default it"
              + " answers only to IP addresses, localhost and the machine's own name. The option"
              + " may be repeated.")
  List<String> hosts = new ArrayList<>();

  @Option(
      names = "--cors-allow-origin",
      paramLabel = "PATTERN",
      description =
          "Let web pages from this origin, such as 'https://*.example.com', read the hub's"
              + " data with Rerun's web viewer. By default only pages from localhost, 127.0.0.1,"
              + " and rerun.io with its subdomains may. The option may be repeated.")
  List<String> origins = new ArrayList<>();

  /**
   * The console's configuration, without the address that it shares with the hub; null if there is
   * to be no console.
   */
  @Nullable Map<String, Object> settings(
      boolean installed, Function<String, ParameterException> misuse) {
    if (!installed && (port != null || !hosts.isEmpty() || !origins.isEmpty())) {
      throw misuse.apply(
          (port != null
                  ? "--console-port"
                  : hosts.isEmpty() ? "--cors-allow-origin" : "--console-host")
              + " needs the console, which the bundle set in MILLRACE_CONF leaves out");
    } else if (off && (port != null || !hosts.isEmpty() || !origins.isEmpty())) {
      throw misuse.apply(
          "--no-console cannot be used with --console-port, --console-host or --cors-allow-origin");
    } else if (port != null && (port < 0 || port > 65535)) {
      throw misuse.apply("--console-port must be from 0 to 65535");
    }
    for (String origin : origins) {
      if (!origin.equals("*") && !origin.matches("[^/]+://[^/]+/?")) {
        throw misuse.apply(
            "--cors-allow-origin '"
                + origin
                + "' is not an origin; give a scheme and a host, such as https://example.com:8443");
      }
    }
    return off || !installed
        ? null
        : Map.of(
            "port",
            Objects.requireNonNullElse(port, -1),
            "hosts",
            hosts.toArray(new String[0]),
            "origins",
            origins.toArray(new String[0]));
  }
}

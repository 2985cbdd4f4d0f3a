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
          "Of the console, /metrics and the web viewer's feed. Default: "
              + HubConsole.DEFAULT_PORT
              + ", or any free one if that is taken.")
  @Nullable Integer port;

  @Option(names = "--no-console", description = "Serve none of those.")
  boolean off;

  @Option(
      names = "--console-host",
      paramLabel = "NAME",
      description = "Another host name by which the console may be reached.")
  List<String> hosts = new ArrayList<>();

  @Option(
      names = "--cors-allow-origin",
      paramLabel = "PATTERN",
      description =
          "Another page that may embed Rerun's web viewer and read the hub, such as 'https://*.example.com'.")
  List<String> origins = new ArrayList<>();

  /** Its own part of its configuration; null if there is to be no console. */
  @Nullable Map<String, Object> settings(
      boolean installed, Function<String, ParameterException> misuse) {
    if (!installed && (port != null || !hosts.isEmpty() || !origins.isEmpty())) {
      throw misuse.apply(
          (port != null
                  ? "--console-port"
                  : hosts.isEmpty() ? "--cors-allow-origin" : "--console-host")
              + " needs the console, which this bundle set leaves out");
    } else if (off && (port != null || !hosts.isEmpty() || !origins.isEmpty())) {
      throw misuse.apply(
          "--no-console goes with none of --console-port, --console-host and --cors-allow-origin");
    } else if (port != null && (port < 0 || port > 65535)) {
      throw misuse.apply("--console-port must be from 0 to 65535");
    }
    for (String origin : origins) {
      if (!origin.equals("*") && !origin.matches("[^/]+://[^/]+/?")) {
        throw misuse.apply(
            "--cors-allow-origin '"
                + origin
                + "' is no origin; give a scheme and a host, such as https://example.com:8443");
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

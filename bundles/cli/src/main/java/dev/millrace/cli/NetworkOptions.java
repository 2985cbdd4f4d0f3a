package dev.millrace.cli;

import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.Network;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Where a hub listens, and whom it trusts. */
final class NetworkOptions {
  static final int RERUN_PORT = 9876;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description =
          "The address to listen on. An address that other machines can reach, such as"
              + " 0.0.0.0, also needs --trust. Default: ${DEFAULT-VALUE}.")
  String bind = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "The port for Rerun's SDKs and viewers, Arrow Flight and Millrace's commands. 0"
              + " takes any free port. Default: ${DEFAULT-VALUE}, which is the port that Rerun's"
              + " SDKs connect to.")
  int port = RERUN_PORT;

  @Option(
      names = "--trust",
      paramLabel = "CIDR",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description =
          "The networks whose clients may read and write without a token, such as"
              + " 10.1.0.0/16,127.0.0.1. Rerun's SDKs cannot send a token, so their machines must"
              + " be listed. `none` asks every client for a token. Your list replaces the"
              + " default, and the option may be repeated. Default: this machine's loopback"
              + " addresses.")
  List<String> trust = new ArrayList<>();

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description =
          "Use TLS, with the certificate chain in this PEM file. The hub's URL then begins"
              + " with rerun+https://. This needs --tls-key. Default: no TLS.")
  @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "The private key for --tls-cert, as an unencrypted PEM file in PKCS #8 format.")
  @Nullable Path key;

  /** The configuration of {@link Access}. */
  Map<String, Object> access(Path directory, Function<String, ParameterException> misuse) {
    if (port < 0 || port > 65535) {
      throw misuse.apply("--port must be from 0 to 65535");
    } else if ((certificate == null) != (key == null)) {
      throw misuse.apply("--tls-cert and --tls-key must be given together");
    } else if (trust.isEmpty() && isBeyondLoopback()) {
      throw misuse.apply(
          "--bind "
              + bind
              + " lets other machines connect, so say who may read and write without a token. Rerun's SDKs and its live viewer cannot send one, and lose their data if they are refused. Give --trust with their network, such as --trust 10.1.0.0/16,127.0.0.1, or --trust none to ask every client for a token");
    } else if (trust.contains("none") && trust.size() > 1) {
      throw misuse.apply("--trust none cannot be combined with other --trust values");
    }
    List<String> networks =
        trust.isEmpty()
            ? List.of("127.0.0.0/8", "::1")
            : trust.contains("none") ? List.of() : trust;
    try {
      networks.forEach(Network::parse);
    } catch (HubException e) {
      throw misuse.apply("--trust: " + e.getMessage());
    }
    return Map.of(
        "directory",
        directory.toString(),
        "trust",
        networks.toArray(new String[0]),
        "tls.certificate",
        Objects.toString(certificate, ""),
        "tls.key",
        Objects.toString(key, ""));
  }

  /**
   * Whether other machines can connect. This is false for an unknown address, which the server
   * reports when it starts.
   */
  boolean isBeyondLoopback() {
    try {
      return !InetAddress.getByName(bind).isLoopbackAddress();
    } catch (UnknownHostException e) {
      return false;
    }
  }
}

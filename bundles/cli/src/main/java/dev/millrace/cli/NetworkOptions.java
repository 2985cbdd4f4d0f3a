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
      description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
  String bind = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "The port to listen on. 0 takes any that is free. Default: ${DEFAULT-VALUE}, which is Rerun's.")
  int port = RERUN_PORT;

  @Option(
      names = "--trust",
      paramLabel = "CIDR",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description =
          "Addresses that may read and write without a token, such as 10.1.0.0/16, or none. It may be repeated. Default: this machine's loopback.")
  List<String> trust = new ArrayList<>();

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Use TLS, with this PEM chain of certificates.")
  @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "The certificate's private key, as PEM in PKCS #8.")
  @Nullable Path key;

  /** The configuration of {@link Access}. */
  Map<String, Object> access(Path directory, Function<String, ParameterException> misuse) {
    if (port < 0 || port > 65535) {
      throw misuse.apply("--port must be from 0 to 65535");
    } else if ((certificate == null) != (key == null)) {
      throw misuse.apply("--tls-cert and --tls-key go together");
    } else if (trust.isEmpty() && isBeyondLoopback()) {
      throw misuse.apply(
          "--bind "
              + bind
              + " lets other machines connect, so say who may read and write without a token. Rerun's SDKs and its live viewer cannot send one, and lose their data if they are refused. Give --trust with their network, such as --trust 10.1.0.0/16,127.0.0.1, or --trust none to ask every client for a token");
    } else if (trust.contains("none") && trust.size() > 1) {
      throw misuse.apply("--trust none goes with no other --trust");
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

  /** The server reports an address that does not exist. */
  boolean isBeyondLoopback() {
    try {
      return !InetAddress.getByName(bind).isLoopbackAddress();
    } catch (UnknownHostException e) {
      return false;
    }
  }
}

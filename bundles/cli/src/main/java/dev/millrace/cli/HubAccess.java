package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** How a command reaches a hub. */
final class HubAccess {

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description =
          "A PEM certificate with which to verify a hub at a rerun+https:// URL, for"
              + " example a self-signed one. Default: the certificates that the system trusts.")
  @Nullable Path trusted;

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec spec;

  static boolean isUrl(String argument) {
    return argument.matches("(?s)(rerun(\\+https?)?|https?):/.*");
  }

  HubClient connect(String url, Services services) {
    if (url.matches("(?s)(rerun\\+)?http:.*")) {
      refuseCertificate(
          "with " + url + ", which does not use TLS; a URL with TLS begins with rerun+https://");
    }
    return services.clients().connect(url, trusted, System.getenv(Access.VARIABLE));
  }

  /** Refuses --tls-ca, for a command that reads files and so contacts no hub. */
  void refuseWithoutHub() {
    refuseCertificate("without a hub's URL");
  }

  private void refuseCertificate(String reason) {
    new GivenOptions(requireNonNull(spec)).refuse(List.of("--tls-ca"), reason);
  }

  /** The hub's URL, for a command whose arguments are an optional URL followed by names. */
  static String url(List<String> words) {
    return isUrl(words.get(0)) ? words.get(0) : HubClients.DEFAULT_URL;
  }

  /** The names that follow the optional URL. Fails if there is none. */
  static List<String> names(List<String> words, String label) {
    List<String> names = words.subList(isUrl(words.get(0)) ? 1 : 0, words.size());
    if (names.isEmpty()) {
      throw new HubException("give " + label + " after the URL", true);
    }
    return names;
  }
}

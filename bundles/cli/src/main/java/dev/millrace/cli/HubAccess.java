package dev.millrace.cli;

import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.Hubs;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command reaches a hub. */
final class HubAccess {
  static final String URL_DESCRIPTION = "A hub, such as " + Hubs.DEFAULT_URL + ".";

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description = "Trust the hub by this PEM certificate, instead of the system's.")
  @Nullable Path trusted;

  static boolean isUrl(String argument) {
    return argument.matches("(?s)(rerun(\\+https?)?|https?):/.*");
  }

  HubClient connect(String url, Services services) {
    return services.hubs().connect(url, trusted);
  }

  /** The hub among one or two words, of which the last names something else. */
  static String urlBefore(List<String> words, String last) {
    if (words.size() == 1 && isUrl(words.get(0))) {
      throw new HubException("give " + last + " after the URL", true);
    }
    return words.size() == 1 ? Hubs.DEFAULT_URL : words.get(0);
  }
}

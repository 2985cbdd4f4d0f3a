package dev.millrace.cli;

import dev.millrace.internal.hub.Access;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Whether and how a hub forwards to another. */
final class ForwardOptions {
  private static final long LEAST_RATE = 1000;

  @Option(
      names = "--forward-to",
      paramLabel = "URL",
      description =
          "Forward everything that this hub stores to the hub at this URL, and catch up"
              + " after an outage. Deletions are not forwarded. The token for the other hub comes"
              + " from the environment variable "
              + Access.VARIABLE
              + ".")
  @Nullable String url;

  @Option(
      names = "--forward-rate",
      paramLabel = "SIZE",
      converter = RateConverter.class,
      description =
          "The most bytes that forwarding may send per second, on average, such as 2MB."
              + " Default: no limit.")
  @Nullable Long rate;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description =
          "A PEM certificate with which to verify the hub that --forward-to names, for"
              + " example a self-signed one. Default: the certificates that the system trusts.")
  @Nullable Path trusted;

  /** Takes 2MB/s as well as 2MB. */
  static final class RateConverter implements CommandLine.ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return SizeConverter.parse(text.replaceFirst("/s$", ""));
    }
  }

  /** The forwarder's configuration; null if there is to be none. */
  @Nullable Map<String, Object> settings(Function<String, ParameterException> misuse) {
    if (url == null && (rate != null || trusted != null)) {
      throw misuse.apply((rate != null ? "--forward-rate" : "--tls-ca") + " needs --forward-to");
    } else if (url != null && !HubAccess.isUrl(url)) {
      throw misuse.apply(
          "--forward-to takes a hub's URL, such as rerun+https://hub:9876/proxy, and not '"
              + url
              + "'");
    } else if (rate != null && rate < LEAST_RATE) {
      throw misuse.apply("--forward-rate is in bytes a second, and must be at least 1kB");
    } else if (url != null && trusted != null && url.matches("(rerun\\+)?http:.*")) {
      throw misuse.apply("--tls-ca needs a --forward-to that begins with rerun+https://");
    }
    return url == null
        ? null
        : Map.of(
            "url",
            url,
            "rate",
            Objects.requireNonNullElse(rate, 0L),
            "tls.ca",
            Objects.toString(trusted, ""));
  }
}

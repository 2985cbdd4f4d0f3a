package dev.millrace.cli;

import dev.millrace.internal.hub.Span;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give a range of times on the index. */
final class SpanOptions {
  @Option(
      names = "--from",
      paramLabel = "T",
      description =
          "Keep only rows at time T or later on the --index timeline. T is written like"
              + " 120, 1.5s or 2025-06-01T12:00. With a leading +, as in +10s, it counts from the"
              + " recording's first time. Default: from the beginning.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "T",
      description =
          "Keep only rows at time T or earlier on the --index timeline. Write T as for"
              + " --from. Default: to the end.")
  @Nullable String to;

  @Option(
      names = "--around",
      paramLabel = "T",
      description =
          "Keep only the rows in a range whose middle is time T. Use it with --window, in"
              + " place of --from and --to.")
  @Nullable String around;

  @Option(
      names = "--window",
      paramLabel = "LENGTH",
      description =
          "The length of the range for --around. For example, 10s keeps 5 seconds on each"
              + " side.")
  @Nullable String window;

  Span span() {
    return new Span(from, to, around, window);
  }
}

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
          "The first time to keep. A time such as +10s counts from the recording's start.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "T", description = "The last time to keep.")
  @Nullable String to;

  @Option(
      names = "--around",
      paramLabel = "T",
      description = "Instead of those: the middle of the range, with --window.")
  @Nullable String around;

  @Option(
      names = "--window",
      paramLabel = "LENGTH",
      description = "The length of the range, such as 10s for 5 s on each side.")
  @Nullable String window;

  Span span() {
    return new Span(from, to, around, window);
  }
}

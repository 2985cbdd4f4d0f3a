package dev.millrace.cli;

import dev.millrace.internal.hub.Selection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that cut a part out of recordings. */
final class SelectionOptions {
  @Mixin ChoiceOptions recordings = new ChoiceOptions();

  @Option(
      names = "--contents",
      paramLabel = "FILTER",
      description = "Only these entities, as in query.")
  List<String> contents = new ArrayList<>();

  @Option(
      names = "--index",
      paramLabel = "TIMELINE",
      description = "Only static data and the rows on this timeline.")
  @Nullable String index;

  @Mixin SpanOptions span = new SpanOptions();

  Selection selection() {
    return new Selection(recordings.choice(), contents, index, span.span());
  }
}

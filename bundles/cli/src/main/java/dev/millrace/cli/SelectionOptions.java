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
      description =
          "Keep only the entities that this filter matches, such as '/arm/**'. The filter"
              + " is written as for `millrace query`. The recording's properties are kept too, as"
              + " are the transforms and other context that those entities inherit from their"
              + " parents. The option may be repeated. Default: all entities.")
  List<String> contents = new ArrayList<>();

  @Option(
      names = "--index",
      paramLabel = "TIMELINE",
      description =
          "Keep only the static data and the rows that have a time on this timeline."
              + " --from, --to and --around are times on it. With a range, the last values before"
              + " it are kept too, so that a viewer shows the right scene. Default: all rows are"
              + " kept.")
  @Nullable String index;

  @Mixin SpanOptions span = new SpanOptions();

  Selection selection() {
    return new Selection(recordings.choice(), contents, index, span.span());
  }
}

package dev.millrace.cli;

import dev.millrace.internal.hub.Selection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that cut a part out of recordings. */
final class SelectionOptions {
  @Option(
      names = "--recording",
      paramLabel = "ID",
      description =
          "Only this recording, by its id or APPLICATION/ID, with its application's blueprints.")
  @Nullable String recording;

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

  @Option(
      names = "--from",
      paramLabel = "T",
      description = "The first time to keep. The values in force then are kept too.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "T", description = "The last time to keep.")
  @Nullable String to;

  Selection selection() {
    return new Selection(recording, contents, index, from, to);
  }
}

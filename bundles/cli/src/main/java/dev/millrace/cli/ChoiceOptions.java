package dev.millrace.cli;

import dev.millrace.internal.hub.RecordingChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose recordings. */
final class ChoiceOptions {
  @Option(
      names = "--recording",
      paramLabel = "ID",
      description =
          "A recording's id or APPLICATION/ID, in which * stands for any text. It may be repeated.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--property",
      paramLabel = "KEY=VALUE",
      description =
          "Only recordings with this property, such as robot.name=r2. It may be repeated.")
  List<String> properties = new ArrayList<>();

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "Only recordings that started then or later: an age such as 7d, or a date.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "WHEN",
      description = "Only recordings that started then or earlier.")
  @Nullable String until;

  RecordingChoice choice() {
    return choice(List.of());
  }

  /** With names that were given without the option. */
  RecordingChoice choice(List<String> more) {
    return new RecordingChoice(
        Stream.concat(more.stream(), names.stream()).distinct().toList(), properties, since, until);
  }
}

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
          "Choose the recording that has this id or APPLICATION/ID. A * matches any text,"
              + " as in 'fleet/*'. Repeat the option to choose several.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--property",
      paramLabel = "KEY=VALUE",
      description =
          "Choose only recordings that have this property, such as robot.name=r2. If you"
              + " repeat the option, a recording must match every key, with any of the values"
              + " that you gave for that key.")
  List<String> properties = new ArrayList<>();

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description =
          "Choose only recordings that started at this time or later. Give an age such as"
              + " 12h, 7d or 2w, or a date such as 2025-06-01T12:00, which is in UTC unless it"
              + " has an offset.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "WHEN",
      description =
          "Choose only recordings that started at this time or earlier. Give an age or a"
              + " date, as for --since.")
  @Nullable String until;

  RecordingChoice choice() {
    return choice(List.of());
  }

  /** The choice, including the recordings that were named as arguments and not with --recording. */
  RecordingChoice choice(List<String> more) {
    return new RecordingChoice(
        Stream.concat(more.stream(), names.stream()).distinct().toList(), properties, since, until);
  }
}

package dev.millrace.cli;

import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for importers. Those that bags take most often have flags of their own. */
final class ImportOptions {
  static final String GENERAL = "--import-option";

  @Option(
      names = "--topics",
      paramLabel = "FILTER",
      description =
          "Read only these topics of a bag, such as '/camera/** - /camera/depth'. It may be repeated.")
  List<String> topics = new ArrayList<>();

  @Option(
      names = "--msg-path",
      paramLabel = "DIR",
      description =
          "A folder of .msg files, for a ROS 2 bag without definitions. It may be repeated.")
  List<String> definitions = new ArrayList<>();

  @Option(
      names = GENERAL,
      paramLabel = "KEY=VALUE",
      description = "Any option of an importer. Bags take from=T, to=T and structs=true.")
  List<String> pairs = new ArrayList<>();

  private Map<String, List<String>> times = Map.of();

  /** For the command in which --from and --to have no other meaning. */
  void between(@Nullable String from, @Nullable String to) {
    times = Map.of("from", Stream.ofNullable(from).toList(), "to", Stream.ofNullable(to).toList());
  }

  List<String> names() {
    return Stream.of(
            Stream.of("--topics", "--msg-path"),
            times.keySet().stream().map(key -> "--" + key),
            pairs.stream().map(ImportOptions::nameOf))
        .flatMap(names -> names)
        .toList();
  }

  /** A new map of those that were given, by the importers' names for them. */
  Map<String, List<String>> values(boolean scalars) {
    Map<String, List<String>> values = new HashMap<>(times);
    values.putAll(
        Map.of(
            "topics",
            topics,
            "msg-path",
            definitions,
            "scalars",
            scalars ? List.of("true") : List.of()));
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2) {
        throw new QueryException(GENERAL + " is KEY=VALUE, not '" + pair + "'");
      }
      values.merge(
          parts[0],
          List.of(parts[1]),
          (earlier, later) -> Stream.concat(earlier.stream(), later.stream()).toList());
    }
    values.values().removeIf(List::isEmpty);
    return values;
  }

  /** The flag by which the user has given an option. */
  String flagOf(String option) {
    return pairs.stream().anyMatch(pair -> pair.startsWith(option + "="))
        ? nameOf(option)
        : "--" + option;
  }

  static String nameOf(String pair) {
    return GENERAL + " " + pair.split("=", 2)[0];
  }
}

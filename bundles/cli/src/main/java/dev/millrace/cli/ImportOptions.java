package dev.millrace.cli;

import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options for importers. Those that bags need most often have flags of their own, and
 * --import-option passes any other.
 */
final class ImportOptions {
  static final String GENERAL = "--import-option";

  @Option(
      names = "--topics",
      paramLabel = "FILTER",
      description =
          "Read only these topics of a bag. For example, '/camera/** - /camera/depth' takes"
              + " all topics under /camera except /camera/depth. The option may be repeated."
              + " Default: all topics.")
  List<String> topics = new ArrayList<>();

  @Option(
      names = "--msg-path",
      paramLabel = "DIR",
      description =
          "A folder with PACKAGE/msg/NAME.msg files, for a ROS 2 bag that does not carry"
              + " the definitions of its messages. The option may be repeated.")
  List<String> definitions = new ArrayList<>();

  @Option(
      names = GENERAL,
      paramLabel = "KEY=VALUE",
      description =
          "Pass an option to the importer, which is the plug-in that reads a format such as"
              + " MCAP. For bags, from=T and to=T keep a range of log times, and structs=true"
              + " keeps every message as a struct instead of mapping it to Rerun's types. The"
              + " option may be repeated.")
  List<String> pairs = new ArrayList<>();

  private Map<String, List<String>> times = Map.of();

  /**
   * Passes --from and --to on to the importer. Only {@code convert} does so, since in other
   * commands they are times on the index.
   */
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

  /** Returns a new map of the options that were given, under the names that importers use. */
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
        throw new QueryException(GENERAL + " must be KEY=VALUE, not '" + pair + "'");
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

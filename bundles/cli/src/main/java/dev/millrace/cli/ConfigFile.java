package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.store.InputException;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.text.SettingNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * The options of {@code serve} as lines of {@code key = value}. A flag on the command line
 * overrides all lines of its key.
 */
final class ConfigFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern LINE =
      Pattern.compile("([\\w-]+)\\s*=\\s*(?:\"(.*?)\"|'(.*?)'|(.*?))(?:(?<!\\s)\\s++#.*)?");

  private record Line(int number, String option, String value) {}

  final Path path;
  final String text;
  private final List<String> flags;
  private final List<Line> lines = new ArrayList<>();

  /** Reads and checks the file. The flags are the command line's arguments after {@code serve}. */
  ConfigFile(Path path, List<String> flags) {
    this.path = path;
    this.flags = flags;
    this.text = read(path);
    CommandLine parser = parser();
    CommandLine.ParseResult given = parser().parseArgs(flags.toArray(new String[0]));
    List<String> all = text.lines().map(String::strip).toList();
    for (int i = 0; i < all.size(); i++) {
      if (!all.get(i).isEmpty() && !all.get(i).startsWith("#")) {
        Line line = check(i + 1, all.get(i), parser);
        if (!given.hasMatchedOption(line.option)) {
          lines.add(line);
        }
      }
    }
  }

  /**
   * Returns the file's text. Only UTF-8 is accepted, because the start script also reads the file,
   * to find the memory limit.
   */
  static String read(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(MAX_BYTES);
      String text = new String(bytes, UTF_8).replace("\uFEFF", "").replace('\u00A0', ' ');
      if (bytes.length == MAX_BYTES || text.indexOf('\0') >= 0) {
        throw new HubException(
            path
                + ": this is not a configuration file, which must be UTF-8 text of less than 1 MiB",
            true);
      }
      return text;
    } catch (IOException e) {
      throw new InputException(path.toString(), InputException.describe(e));
    }
  }

  private static CommandLine parser() {
    return new CommandLine(new ServeCommand())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  private Line check(int number, String text, CommandLine parser) {
    Matcher parts = LINE.matcher(text);
    if (!parts.matches()) {
      throw error(
          number,
          "each line must be `key = value`, such as `retain = 30d`, or a comment that begins with #");
    }
    Line line =
        new Line(
            number,
            "--" + parts.group(1),
            Stream.of(2, 3, 4)
                .map(parts::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow());
    CommandLine.Model.OptionSpec option = parser.getCommandSpec().optionsMap().get(line.option);
    if (option == null || line.option.equals("--config")) {
      throw error(
          number,
          "unknown key '"
              + parts.group(1)
              + "'; the keys are the options that `millrace serve --help` lists, without their --");
    } else if (line.value.isEmpty() || line.value.startsWith("#")) {
      throw error(number, parts.group(1) + " has no value");
    } else if (line.value.contains("\uFFFD")) {
      throw error(number, "the value is not in UTF-8");
    }
    lines.stream()
        .filter(other -> other.option.equals(line.option) && !option.isMultiValue())
        .findAny()
        .ifPresent(
            other -> {
              throw error(
                  number,
                  parts.group(1)
                      + " is on line "
                      + other.number
                      + " already, and takes only one value");
            });
    try {
      parser.parseArgs(line.option + "=" + line.value);
    } catch (ParameterException e) {
      throw error(number, String.valueOf(e.getMessage()));
    }
    return line;
  }

  private HubException error(int line, String cause) {
    return new HubException(path + ": line " + line + ": " + cause, true);
  }

  /** The command that the file and the flags make up. */
  ServeCommand command() {
    CommandLine parser = parser();
    parser.parseArgs(
        Stream.concat(
                lines.stream()
                    .filter(line -> !isOff(line, parser))
                    .map(line -> line.option + "=" + line.value),
                flags.stream())
            .toArray(String[]::new));
    return parser.getCommand();
  }

  /** A switch that is off counts as not given, so that it conflicts with nothing. */
  private static boolean isOff(Line line, CommandLine parser) {
    return line.value.equalsIgnoreCase("false")
        && parser.getCommandSpec().findOption(line.option).arity().max() == 0;
  }

  /**
   * Turns a complaint about options into an error. If one of those options was set in this file,
   * the error gives its line.
   */
  HubException explain(String complaint) {
    String spelled = SettingNames.spelled(complaint, "--");
    return Pattern.compile("--[a-z-]+")
        .matcher(spelled)
        .results()
        .flatMap(named -> lines.stream().filter(line -> line.option.equals(named.group())))
        .findFirst()
        .map(line -> error(line.number, spelled))
        .orElseGet(() -> new HubException(spelled, true));
  }

  /** The keys whose values differ in another version of the file. */
  Set<String> differences(ConfigFile other) {
    return Stream.concat(lines.stream(), other.lines.stream())
        .map(Line::option)
        .filter(option -> !valuesOf(option).equals(other.valuesOf(option)))
        .map(option -> option.substring(2))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private List<String> valuesOf(String option) {
    return lines.stream().filter(line -> line.option.equals(option)).map(Line::value).toList();
  }

  ConfigFile readAgain() {
    return new ConfigFile(path, flags);
  }
}

package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.table.TextHints;
import dev.millrace.dataframe.ConversionOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** How tables become recordings. */
final class TableOptions {
  /** The options that {@code query} and {@code optimize} have in a sense of their own. */
  static final class Timing {
    @Option(
        names = "--index",
        paramLabel = "COLUMN[:UNIT]",
        description =
            "Make a timeline of this column of a table. Plain numbers count, or are in s, ms, us or ns.")
    List<String> indexes = new ArrayList<>();

    @Option(names = "--static", description = "Make a table's last values static data.")
    boolean isStatic;
  }

  @Option(
      names = "--entity",
      paramLabel = "PATH",
      description = "For a table's columns that name none. Default: the file's stem.")
  @Nullable String entity;

  @Option(
      names = "--entity-column",
      paramLabel = "COLUMN",
      description = "The column that has each row's entity.")
  @Nullable String entityColumn;

  @Option(
      names = "--scalars",
      description = "Make each column of numbers a series that the viewer plots.")
  boolean scalars;

  @Option(
      names = "--map",
      paramLabel = "RULE",
      description = "Gather columns, as in x,y,z=/robot:Points3D:positions.")
  List<String> maps = new ArrayList<>();

  @Option(names = "--skip-null-times", description = "Leave out a table's rows that have no time.")
  boolean skipNullTimes;

  @Option(
      names = "--dates",
      paramLabel = "day-first|month-first|year-first",
      description = "How to read 01/02/2024, where the file does not show it.")
  @Nullable String dates;

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description = "How to read 1,234, where the file does not show it.")
  @Nullable String decimal;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description =
          "The line of a CSV file that names the columns, or 0 for none. Default: the first below any title.")
  @Nullable Integer headerLine;

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec spec;

  private List<String> indexes = List.of();
  private boolean indexesOptional;
  private boolean isStatic;

  void time(Timing timing) {
    if (timing.isStatic && !timing.indexes.isEmpty()) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(), "--static goes with no --index");
    }
    indexes = timing.indexes;
    isStatic = timing.isStatic;
  }

  /**
   * Takes a query's index for the tables that have such a column, and returns the name of its
   * timeline.
   */
  @Nullable String timeLike(@Nullable String index, boolean onlyStatic) {
    indexes = index == null ? List.of() : List.of(index);
    indexesOptional = true;
    isStatic = onlyStatic;
    return index == null ? null : index.replaceFirst("(?s)(?<=.):(s|ms|us|ns)$", "");
  }

  ConversionOptions conversion() {
    return new ConversionOptions(
        indexes, indexesOptional, isStatic, skipNullTimes, entity, entityColumn, scalars, maps);
  }

  TextHints hints() {
    String order = choice("--dates", dates, "day-first", "month-first", "year-first");
    String mark = choice("--decimal", decimal, "point", "comma");
    if (headerLine != null && headerLine < 0) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(), "--header-line must be at least 0");
    }
    return new TextHints(
        order == null
            ? null
            : TextHints.DateOrder.valueOf(order.toUpperCase(Locale.ROOT).replace('-', '_')),
        mark == null ? null : mark.equalsIgnoreCase("comma"),
        headerLine,
        indexes.stream().map(ConversionOptions::columnOf).collect(Collectors.toSet()));
  }

  private @Nullable String choice(String option, @Nullable String value, String... choices) {
    if (value != null && Stream.of(choices).noneMatch(value::equalsIgnoreCase)) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          option + " is " + String.join(" or ", choices) + ", not '" + value + "'");
    }
    return value;
  }
}

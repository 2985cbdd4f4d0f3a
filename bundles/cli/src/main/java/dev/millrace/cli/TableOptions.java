package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.internal.inputs.TableSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** How tables become recordings. */
final class TableOptions implements TableSettings {
  /** The options that {@code query} and {@code optimize} have in a sense of their own. */
  static final class Timing {
    @Option(
        names = "--index",
        paramLabel = "[TIMELINE=]COLUMN[:UNIT]",
        description =
            "Make a timeline of this column of a table, or of two, as in Date+Time. The unit is sequence, ns, us, ms, s, min, h or days. Default: what its name says.")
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
      description =
          "Make each column of numbers, or number in a bag's own types, a series that the viewer plots.")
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

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description =
          "What separates the fields of a text, such as ';', tab or space. Default: what the file shows.")
  @Nullable String delimiter;

  @Option(
      names = "--read-as",
      paramLabel = "FORMAT",
      description =
          "Read tables with this converter, such as csv, whatever their name and content.")
  @Nullable String format;

  @Option(
      names = "--timezone",
      paramLabel = "ZONE",
      description =
          "The zone of a table's times that have none, such as Europe/Berlin or +02:00. Default: UTC.")
  @Nullable String zone;

  @Option(
      names = "--time-offset",
      paramLabel = "TIME",
      description = "Add this to a table's times, such as 1.2s or -250ms.")
  @Nullable String offset;

  @Mixin ImportOptions imports = new ImportOptions();

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec spec;

  private List<String> indexes = List.of();
  private boolean indexesOptional;
  private boolean isStatic;
  private @Nullable TableOptionUse use;

  /** The names of the options that bear on tables and imported files alone. */
  List<String> names() {
    List<String> names =
        new ArrayList<>(
            List.of(
                "--entity",
                "--entity-column",
                "--scalars",
                "--map",
                "--skip-null-times",
                "--dates",
                "--decimal",
                "--header-line",
                "--delimiter",
                "--read-as",
                "--timezone",
                "--time-offset"));
    names.addAll(imports.names());
    names.addAll(indexesOptional ? List.of() : List.of("--index", "--static"));
    return names;
  }

  /**
   * Learns all the inputs of the command, before any is read, and from then on refuses an option
   * that none of them uses.
   */
  void expect(List<Path> inputs) {
    GivenOptions given = new GivenOptions(requireNonNull(spec));
    List<String> options = given.names().stream().filter(names()::contains).toList();
    if (options.isEmpty()) {
      return;
    }
    given.refuse(inputs.isEmpty() ? options : List.of(), "without a table to read");
    given.refuse(isStatic ? List.of("--skip-null-times") : List.of(), "with --static");
    use = new TableOptionUse(given, options, inputs.stream().map(InputPaths::name).toList());
    inputs.stream()
        .filter(Input::holdsRecordings)
        .map(InputPaths::name)
        .forEach(this::sawRecording);
  }

  @Override
  public void sawRecording(String input) {
    ruleOut(
        input,
        imports.names(),
        "it holds recordings, and this is only for imported files such as ROS bags");
    ruleOut(input, names(), "it holds recordings, and this is only for tables such as CSV");
  }

  @Override
  public Map<String, List<String>> optionsFor(String input, RecordingImporter importer) {
    Map<String, List<String>> options = imports.values(scalars);
    List<String> taken =
        options.keySet().stream()
            .filter(importer.options()::contains)
            .map(imports::flagOf)
            .toList();
    ruleOut(
        input,
        names().stream().filter(name -> !taken.contains(name)).toList(),
        "the importer '"
            + importer.name()
            + "' takes "
            + (importer.options().isEmpty()
                ? "no options"
                : "only " + String.join(", ", new TreeSet<>(importer.options()))));
    options.keySet().retainAll(importer.options());
    return options;
  }

  /**
   * Rules out the options that the table's format or Rerun's metadata in it leave nothing to do.
   */
  @Override
  public void sawTable(String input, String format, TableSchema schema, Conversion conversion) {
    ruleOut(
        input,
        imports.names(),
        "it is a table, and this is only for imported files such as ROS bags");
    List<Timeline> timelines = conversion.timelines();
    if (!conversion.usesZone()) {
      ruleOut(
          input, List.of("--timezone"), "none of its timelines is made of dates without a zone");
    }
    if (timelines.stream().allMatch(timeline -> timeline.type() == TimeType.SEQUENCE)) {
      ruleOut(
          input,
          List.of("--time-offset"),
          "none of its timelines holds times; --index COLUMN:s makes one");
    }
    if (Set.of("arrow", "parquet").contains(format)) {
      ruleOut(
          input,
          List.of("--dates", "--decimal", "--header-line", "--delimiter"),
          "its columns have names and types already");
    } else if (format.equals("jsonl")) {
      ruleOut(
          input,
          List.of("--decimal", "--header-line", "--delimiter"),
          "it is JSON, and this is only for CSV");
    }
    List<String> own = timelines.stream().map(Timeline::name).toList();
    if (!indexes.stream()
        .allMatch(
            index ->
                own.contains(ConversionOptions.columnOf(index))
                    || ConversionOptions.columnsOf(index).stream().anyMatch(own::contains))) {
      ruleOut(
          input,
          List.of("--index"),
          "its Rerun metadata makes it "
              + (own.isEmpty() ? "static" : "data on " + String.join(", ", own)));
    }
    if (own.isEmpty()
        || (own.equals(List.of("row_index"))
            && schema.fields().stream()
                .noneMatch(field -> field.name().equalsIgnoreCase("row_index")))) {
      ruleOut(
          input,
          List.of("--skip-null-times"),
          "none of its columns is a timeline; --index COLUMN makes one");
    }
    if (schema.metadata().containsKey(MetadataKeys.ENTITY_PATH)
        || schema.fields().stream()
            .allMatch(
                field ->
                    field.metadata().containsKey(MetadataKeys.ENTITY_PATH)
                        || "index".equals(field.metadata().get(MetadataKeys.KIND)))) {
      ruleOut(input, List.of("--entity"), "its Rerun metadata names the entity of every column");
    }
  }

  private void ruleOut(String input, List<String> options, String reason) {
    if (use != null) {
      use.ruleOut(input, options, reason);
    }
  }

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
  @Nullable String timeLike(@Nullable String index, boolean onlyStatic, List<Path> inputs) {
    indexes = index == null ? List.of() : List.of(index);
    indexesOptional = true;
    isStatic = onlyStatic;
    String column = index == null ? null : ConversionOptions.columnOf(index);
    // Only a table's column takes a unit. In a recording, "t:ms" is the name of a timeline.
    return Objects.equals(column, index) || inputs.stream().allMatch(Input::holdsRecordings)
        ? index
        : column;
  }

  @Override
  public ConversionOptions conversion() {
    return new ConversionOptions(
            indexes, indexesOptional, isStatic, skipNullTimes, entity, entityColumn, scalars, maps)
        .withTimes(zone, offset);
  }

  @Override
  public @Nullable String format() {
    return format;
  }

  @Override
  public TextHints hints() {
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
        indexes.stream()
            .flatMap(index -> ConversionOptions.columnsOf(index).stream())
            .collect(Collectors.toSet()),
        delimiter());
  }

  private @Nullable Character delimiter() {
    String mark =
        delimiter == null
            ? null
            : Map.of("tab", "\t", "\\t", "\t", "space", " ").getOrDefault(delimiter, delimiter);
    if (mark != null && (mark.length() != 1 || "\"#\r\n".contains(mark))) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          "--delimiter is one character other than a quote or #, or tab, or space, not '"
              + mark
              + "'");
    }
    return mark == null ? null : mark.charAt(0);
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

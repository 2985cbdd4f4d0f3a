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
  /**
   * --index and --static. They are separate, because {@code query}, {@code sql} and {@code
   * optimize} have options of those names themselves.
   */
  static final class Timing {
    @Option(
        names = "--index",
        paramLabel = "[TIMELINE=]COLUMN[:UNIT]",
        description =
            "Make a timeline of this column of a table, or of a date and a time column, as in"
                + " Date+Time. TIMELINE= gives the timeline another name. UNIT says what plain"
                + " numbers count: sequence, ps, ns, us, ms, s, min, h or days. Without it, the"
                + " unit is inferred from the column's name and values. The option may be repeated."
                + " Default: the rows are numbered, on the timeline row_index.")
    List<String> indexes = new ArrayList<>();

    @Option(
        names = "--static",
        description =
            "Make no timeline for a table, and store the last value of each column as static"
                + " data.")
    boolean isStatic;
  }

  @Option(
      names = "--entity",
      paramLabel = "PATH",
      description =
          "The entity for those columns of a table that do not name their own, as"
              + " /robot/arm:angle does. Default: the file's name without its extension.")
  @Nullable String entity;

  @Option(
      names = "--entity-column",
      paramLabel = "COLUMN",
      description =
          "The column of a table that gives each row's entity. Those entities are placed"
              + " below --entity.")
  @Nullable String entityColumn;

  @Option(
      names = "--scalars",
      description =
          "Make a Scalars series, which the viewer plots, of each numeric column of a"
              + " table. In a bag, do so for each number in the message types that have no"
              + " mapping to Rerun's types.")
  boolean scalars;

  @Option(
      names = "--map",
      paramLabel = "RULE",
      description =
          "Combine columns of a table into one of Rerun's components. The rule is"
              + " COLUMNS=ENTITY:ARCHETYPE:FIELD, as in x,y,z=/robot:Points3D:positions. The"
              + " option may be repeated.")
  List<String> maps = new ArrayList<>();

  @Option(
      names = "--skip-null-times",
      description =
          "Leave out the rows of a table that have no time. By default such a row is an"
              + " error.")
  boolean skipNullTimes;

  @Option(
      names = "--dates",
      paramLabel = "day-first|month-first|year-first",
      description =
          "How to read a date such as 01/02/2024 in CSV or JSON Lines. Default: inferred"
              + " from the file's values.")
  @Nullable String dates;

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description =
          "The decimal mark of a CSV file, which decides what a number such as 1,234 means."
              + " Default: inferred from the file's values.")
  @Nullable String decimal;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description =
          "The number of the line that has a CSV file's column names, or 0 if there is"
              + " none. Default: the first line below any title or comments.")
  @Nullable Integer headerLine;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description =
          "The character that separates the fields of a CSV file, such as ';', or the word"
              + " tab or space. Default: inferred from the file.")
  @Nullable String delimiter;

  @Option(
      names = "--read-as",
      paramLabel = "FORMAT",
      description =
          "Read tables with this converter: csv, jsonl, arrow, parquet, or a plug-in's."
              + " Default: chosen by the file's content, or else by its extension.")
  @Nullable String format;

  @Option(
      names = "--timezone",
      paramLabel = "ZONE",
      description =
          "The time zone for those times in a table that do not state one, such as"
              + " Europe/Berlin or +02:00. Default: UTC.")
  @Nullable String zone;

  @Option(
      names = "--time-offset",
      paramLabel = "TIME",
      description =
          "Add this much to every time in a table, to correct a clock that was wrong."
              + " Examples are 1.2s and -250ms. Default: 0.")
  @Nullable String offset;

  @Mixin ImportOptions imports = new ImportOptions();

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec spec;

  private List<String> indexes = List.of();
  private boolean indexesOptional;
  private boolean isStatic;
  private @Nullable TableOptionUse use;

  /** The names of the options that apply only to tables and imported files. */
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
   * Rules out the options that have no effect on this table, because of its format or of Rerun's
   * metadata in it.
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
          requireNonNull(spec).commandLine(),
          "--static cannot be used with --index, since static data has no timeline");
    }
    indexes = timing.indexes;
    isStatic = timing.isStatic;
  }

  /**
   * Uses a query's --index also as the index of those tables that have such a column. Returns the
   * name of the timeline to query.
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
          "--delimiter must be one character other than a quote or #, or tab, or space, not '"
              + mark
              + "'");
    }
    return mark == null ? null : mark.charAt(0);
  }

  private @Nullable String choice(String option, @Nullable String value, String... choices) {
    if (value != null && Stream.of(choices).noneMatch(value::equalsIgnoreCase)) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          option + " must be " + String.join(" or ", choices) + ", not '" + value + "'");
    }
    return value;
  }
}

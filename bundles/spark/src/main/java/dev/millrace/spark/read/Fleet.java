package dev.millrace.spark.read;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.query.ColumnKey;
import dev.millrace.internal.query.TimeReader;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.QueryException;
import dev.millrace.spark.Options;
import dev.millrace.spark.SparkTypes;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * All the recordings that one load has found, their merged columns, and the load's checked options.
 */
final class Fleet {
  final ReadOptions options;
  final Broadcast<SerializableConfiguration> hadoop;
  final List<Part> parts;
  final List<Columns.Output> columns;
  final @Nullable ColumnKey notNull;
  final TimeRange range;
  final List<Long> at;

  /**
   * Lists the files and reads their footers. If the user gave a schema, it picks the columns and
   * their types.
   */
  Fleet(Options given, @Nullable StructType schema) {
    options = ReadOptions.of(given);
    Configuration settings = given.hadoop();
    List<InputFile> files = InputFiles.list(given.paths(), settings);
    hadoop = Options.context().broadcast(new SerializableConfiguration(settings));
    Survey survey = Survey.of(files, options, hadoop);
    parts = survey.parts;
    notNull = survey.notNull;
    List<Timeline> timelines = survey.columns.timelines();
    String index = options.index();
    if (parts.isEmpty()) {
      throw new InputException(
          String.join(", ", given.paths()),
          options.recording() == null
              ? "there is no recording in it"
              : "there is no recording '" + options.recording() + "' in it");
    } else if (index == null && !given.flag("static", false)) {
      throw new QueryException(
          "give the option index, or static; "
              + QueryException.describe(
                  "timeline", timelines.stream().map(Timeline::name).toList()));
    }
    Timeline timeline = index == null ? null : DataframeQuery.timeline(timelines, index);
    range =
        timeline == null || !options.at().isEmpty()
            ? TimeRange.ALL
            : new TimeReader(timeline, null).range(Span.between(options.from(), options.to()));
    at =
        timeline == null
            ? List.of()
            : options.at().stream().map(time -> new TimeReader(timeline, null).time(time)).toList();
    List<Columns.Output> all =
        survey.columns.outputs().stream()
            .filter(column -> index != null || column.key().kind() != ColumnKey.Kind.TIME)
            .toList();
    if (options.notNull() != null && notNull == null) {
      throw new QueryException("column", options.notNull(), names(all));
    }
    options.lists().forEach(name -> find(all, name));
    columns =
        schema != null
            ? Stream.of(schema.fields()).map(field -> fitted(all, field)).toList()
            : options.select().isEmpty() ? all : selected(all);
  }

  private List<Columns.Output> selected(List<Columns.Output> all) {
    return Stream.concat(
            all.stream().filter(column -> !column.field().nullable()),
            options.select().stream().map(name -> find(all, name)))
        .distinct()
        .toList();
  }

  private static List<String> names(List<Columns.Output> columns) {
    return columns.stream().map(column -> column.field().name()).toList();
  }

  private static Columns.Output find(List<Columns.Output> all, String name) {
    return all.stream()
        .filter(column -> column.field().name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(() -> new QueryException("column", name, names(all)));
  }

  private static Columns.Output fitted(List<Columns.Output> all, StructField wanted) {
    Columns.Output found = find(all, wanted.name());
    if (!wanted.dataType().equals(SparkTypes.merge(wanted.dataType(), found.field().dataType()))) {
      throw new QueryException(
          "column '%s' is %s, which the schema's %s cannot hold"
              .formatted(
                  wanted.name(),
                  found.field().dataType().simpleString(),
                  wanted.dataType().simpleString()));
    }
    return new Columns.Output(found.key(), wanted, found.flat());
  }
}

package dev.millrace.cli;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.cli.output.Terminal;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.Excerpt;
import dev.millrace.query.Horizons;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that describe a dataframe query. */
final class QueryOptions {
  @Option(
      names = "--index",
      paramLabel = "TIMELINE",
      description = "The timeline whose times make the rows.")
  @Nullable String index;

  @Option(names = "--static", description = "Instead of an index: one row of the static data.")
  boolean onlyStatic;

  @Option(
      names = "--contents",
      paramLabel = "FILTER",
      description = "The entities, such as '/world/** - /world/car'. Default: /**.")
  List<String> contents = new ArrayList<>();

  @Option(names = "--from", paramLabel = "T", description = "The first time to keep.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "T", description = "The last time to keep.")
  @Nullable String to;

  @Option(
      names = "--at",
      paramLabel = "T,...",
      description =
          "A row for each of these times, with data or without. Overrides --from, --to and --not-null.")
  List<String> at = new ArrayList<>();

  @Option(names = "--fill-latest-at", description = "Fill null cells with the value in force.")
  boolean fill;

  @Option(
      names = "--not-null",
      paramLabel = "COLUMN",
      description = "Keep the rows in which this column was logged.")
  @Nullable String notNull;

  @Option(
      names = "--select",
      paramLabel = "COLUMN",
      split = "(?<!\\\\),",
      splitSynopsisLabel = ",",
      description = "The columns to show, such as frame,/arm:Scalars:scalars.")
  List<String> select = new ArrayList<>();

  @Option(names = "--all-rows", description = "Keep every logged row, instead of one per time.")
  boolean allRows;

  /** Times mean nothing until the index's type is known, so this needs the data. */
  DataframeQuery build(
      ChunkSource source, Function<String, ParameterException> misuse, Terminal terminal) {
    List<Timeline> timelines = source.timelines();
    if (onlyStatic && (index != null || from != null || to != null || !at.isEmpty())) {
      throw misuse.apply("--static goes with none of --index, --from, --to and --at");
    }
    if (!onlyStatic && index == null) {
      List<String> names = timelines.stream().map(Timeline::name).toList();
      throw misuse.apply(
          "give --index TIMELINE, or --static; " + QueryException.describe("timeline", names));
    }
    DataframeQuery query =
        index == null
            ? DataframeQuery.ofStatic()
            : timed(DataframeQuery.timeline(timelines, index), misuse);
    Horizons.describe(source, index == null ? "" : index, query.earliest())
        .ifPresent(terminal::warn);
    if (index != null && hasSeveralTypes(source, index)) {
      terminal.warn(
          "timeline '"
              + index
              + "' was logged with several types; all its times are read as a "
              + DataframeQuery.timeline(timelines, index).type());
    }
    if (!contents.isEmpty()) {
      EntityFilter filter = EntityFilter.parse(String.join("\n", contents));
      if (source.entities().stream().noneMatch(filter::matches)) {
        terminal.warn(
            "--contents matches no entity; PATH/** takes in all beneath PATH, and `millrace stats` lists the entities");
      }
      query = query.contents(filter);
    }
    query = fill ? query.fillLatestAt() : query;
    query = allRows ? query.allRows() : query;
    query = notNull == null ? query : query.notNull(notNull);
    return select.isEmpty()
        ? query
        : query.select(select.stream().map(name -> name.replace("\\,", ",")).distinct().toList());
  }

  private DataframeQuery timed(Timeline timeline, Function<String, ParameterException> misuse) {
    TimeType type = timeline.type();
    try {
      DataframeQuery query =
          DataframeQuery.on(timeline.name()).range(Excerpt.range(timeline, from, to));

      return at.isEmpty()
          ? query
          : query.at(
              at.stream()
                  .flatMap(times -> Stream.of(times.split(",", -1)))
                  .map(time -> TimeText.parse(type, time))
                  .toList());
    } catch (MalformedDataException e) {
      throw misuse.apply("timeline '" + timeline.name() + "': " + e.getMessage());
    }
  }

  private static boolean hasSeveralTypes(ChunkSource source, String timeline) {
    return source.entities().stream()
            .flatMap(entity -> source.chunks(entity).stream())
            .flatMap(chunk -> chunk.schema().timelines().stream())
            .filter(found -> found.name().equals(timeline))
            .distinct()
            .count()
        > 1;
  }
}

package dev.millrace.cli;

import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.QueryRequest.Flag;
import dev.millrace.internal.hub.RecordingChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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

  @Mixin SpanOptions span = new SpanOptions();

  @Option(
      names = "--at",
      paramLabel = "T,...",
      description =
          "A row for each of these times, with data or without. Not with --from, --to or --not-null.")
  List<String> at = new ArrayList<>();

  @Option(names = "--fill-latest-at", description = "Fill null cells with the value in force.")
  boolean fill;

  @Option(
      names = "--max-age",
      paramLabel = "LENGTH",
      description = "Fill with no value that is older than this, such as 100ms.")
  @Nullable String maxAge;

  @Option(
      names = "--logged-at",
      description = "After each filled column, add the time at which its value was logged.")
  boolean loggedAt;

  @Option(
      names = "--not-null",
      paramLabel = "COLUMN",
      description = "Keep the rows in which this column, field or entity was logged.")
  @Nullable String notNull;

  @Option(
      names = "--select",
      paramLabel = "COLUMN",
      split = "(?<!\\\\),",
      splitSynopsisLabel = ",",
      description =
          "The columns, fields, entities and properties to show, such as frame,/arm,robot.name.")
  List<String> select = new ArrayList<>();

  @Option(names = "--all-rows", description = "Keep every logged row, instead of one per time.")
  boolean allRows;

  @Option(
      names = "--flat",
      description = "Give plain columns, not lists, where every cell has one instance.")
  boolean flat;

  @Option(
      names = "--explode",
      description =
          "Give Scalars with several series a column for each, named by SeriesLines:names.")
  boolean explode;

  @Option(
      names = "--long",
      description = "Give each entity rows of its own, with its path in a column.")
  boolean isLong;

  QueryRequest request(RecordingChoice choice) {
    Map<Flag, Boolean> given =
        Map.of(
            Flag.STATIC,
            onlyStatic,
            Flag.FILL_LATEST_AT,
            fill,
            Flag.LOGGED_AT,
            loggedAt,
            Flag.ALL_ROWS,
            allRows,
            Flag.FLAT,
            flat,
            Flag.EXPLODE,
            explode,
            Flag.LONG,
            isLong);
    return new QueryRequest(
        choice,
        null,
        index,
        contents,
        span.span(),
        at,
        maxAge,
        notNull,
        select.stream().map(name -> name.replace("\\,", ",")).toList(),
        given.keySet().stream()
            .filter(flag -> given.getOrDefault(flag, false))
            .collect(Collectors.toSet()));
  }
}

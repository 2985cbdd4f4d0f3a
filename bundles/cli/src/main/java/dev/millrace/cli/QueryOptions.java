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
      description =
          "The timeline to query, such as frame or log_time. The result has a row for each"
              + " time on it at which something was logged. If the input is a table, this also"
              + " names the column that becomes the timeline. A query needs either --index or"
              + " --static.")
  @Nullable String index;

  @Option(
      names = "--static",
      description =
          "Return one row with the static data, which is the data without a time. It cannot"
              + " be used with --index, a range of times, --at, --fill-latest-at, --not-null or"
              + " --all-rows.")
  boolean onlyStatic;

  @Option(
      names = "--contents",
      paramLabel = "FILTER",
      description =
          "The entities to include, as rules of the form PATH, or PATH/** for an entity and"
              + " all below it. A - before a rule excludes, as in '/world/** - /world/car', and"
              + " the most specific rule wins. The option may be repeated. Default: /**, which is"
              + " everything but /__properties.")
  List<String> contents = new ArrayList<>();

  @Mixin SpanOptions span = new SpanOptions();

  @Option(
      names = "--at",
      paramLabel = "T,...",
      description =
          "Return a row for each of these times, whether or not anything was logged then."
              + " It cannot be used with --from, --to or --not-null.")
  List<String> at = new ArrayList<>();

  @Option(
      names = "--fill-latest-at",
      description =
          "Fill each empty cell with the last value that was logged at or before the row's"
              + " time, even if that was before the range.")
  boolean fill;

  @Option(
      names = "--max-age",
      paramLabel = "LENGTH",
      description =
          "With --fill-latest-at, leave a cell empty if the last value is older than this,"
              + " such as 100ms. On a sequence timeline, give a number of steps. Default: no"
              + " limit.")
  @Nullable String maxAge;

  @Option(
      names = "--logged-at",
      description =
          "With --fill-latest-at, add a column COLUMN:logged_at after each filled column,"
              + " with the time at which its value was logged.")
  boolean loggedAt;

  @Option(
      names = "--not-null",
      paramLabel = "COLUMN",
      description =
          "Keep only the rows in which this column, struct field or entity was logged, such"
              + " as /camera. Values from --fill-latest-at do not count.")
  @Nullable String notNull;

  @Option(
      names = "--select",
      paramLabel = "COLUMN",
      split = "(?<!\\\\),",
      splitSynopsisLabel = ",",
      description =
          "The columns to return, in order, such as frame,/arm,robot.name. Each name is a"
              + " timeline, a column, an entity (for all its columns), a struct field or a"
              + " property. Write a comma within a name as `\\,`. Default: the timelines and all"
              + " columns of --contents.")
  List<String> select = new ArrayList<>();

  @Option(
      names = "--all-rows",
      description =
          "Return every logged row. By default, rows that share a time are merged into one,"
              + " in which each column has its last value.")
  boolean allRows;

  @Option(
      names = "--flat",
      description =
          "Return plain values instead of lists, in each column whose cells all have"
              + " exactly one value. By default every cell is a list, as in Rerun.")
  boolean flat;

  @Option(
      names = "--explode",
      description =
          "Split a Scalars column that has several series into a column for each, such as"
              + " /joints:knee. The names come from SeriesLines:names, or else count from 0.")
  boolean explode;

  @Option(
      names = "--long",
      description =
          "Return a row for each entity and time, with the entity's path in the column"
              + " `entity`. By default each entity has columns of its own.")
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

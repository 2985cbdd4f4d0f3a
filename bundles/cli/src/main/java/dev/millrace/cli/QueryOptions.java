package dev.millrace.cli;

import dev.millrace.internal.hub.QueryRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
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

  @Option(names = "--from", paramLabel = "T", description = "The first time to keep.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "T", description = "The last time to keep.")
  @Nullable String to;

  @Option(
      names = "--at",
      paramLabel = "T,...",
      description =
          "A row for each of these times, with data or without. Not with --from, --to or --not-null.")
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

  @Option(
      names = "--flat",
      description = "Give plain columns, not lists, where every cell has one instance.")
  boolean flat;

  @Option(
      names = "--long",
      description = "Give each entity rows of its own, with its path in a column.")
  boolean isLong;

  QueryRequest request(@Nullable String recording) {
    return new QueryRequest(
        recording,
        index,
        onlyStatic,
        contents,
        from,
        to,
        at,
        fill,
        notNull,
        select.stream().map(name -> name.replace("\\,", ",")).toList(),
        allRows,
        flat,
        isLong);
  }
}

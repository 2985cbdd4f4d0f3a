package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The results of several recordings as one table, with their ids first. It opens one recording at a
 * time: once for its columns, and then for its rows.
 */
final class Stacked implements QueryResult {
  private static final int MAX_NOTES = 5;
  private static final long BATCH_BYTES = 1 << 20;
  private static final DataType RUNS =
      DataType.runEndEncoded(
          new Field("run_ends", DataType.of(TypeKind.INT32), false),
          new Field("values", DataType.of(TypeKind.UTF8), true));

  /**
   * Starts the queries of one recording. Those for the rows need not find out which columns are
   * flat.
   */
  @FunctionalInterface
  interface Parts {
    List<QueryResult> of(Reading recording, boolean forRows);
  }

  /** The caller may reorder, rename and remove these columns before it asks for the schema. */
  final List<StackedColumn> columns = new ArrayList<>();

  final List<ColumnKey> idColumns =
      new ArrayList<>(List.of(ColumnKey.APPLICATION, ColumnKey.RECORDING));
  final List<String> notes = new ArrayList<>();

  /** The recordings that have anything to give. */
  final List<StoreId> stores = new ArrayList<>();

  private final Map<ColumnKey, List<StackedColumn>> byKey = new HashMap<>();
  private final Function<StoreId, @Nullable Reading> opener;
  private final Parts parts;
  private final String index;
  private final boolean idsInRuns;
  private final Deque<QueryResult> waiting = new ArrayDeque<>();
  private int opened;
  private @Nullable Reading reading;
  private int @Nullable [][] sources;

  /** With {@code idsInRuns}, the ids are run-end encoded, and so take no room. */
  Stacked(
      List<StoreId> chosen,
      Function<StoreId, @Nullable Reading> opener,
      Parts parts,
      String index,
      boolean idsInRuns) {
    this.opener = opener;
    this.parts = parts;
    this.index = index;
    this.idsInRuns = idsInRuns;
    Set<TableSchema> seen = new HashSet<>();
    for (StoreId id : chosen) {
      try (Reading recording = opener.apply(id)) {
        List<QueryResult> results = recording == null ? List.of() : parts.of(recording, false);
        results.stream()
            .map(QueryResult::schema)
            .filter(seen::add)
            .forEach(schema -> admit(schema.fields(), id));
        stores.addAll(results.isEmpty() ? List.of() : List.of(id));
      }
    }
  }

  /** A new column goes behind the one that it follows in its own recording. */
  private void admit(List<Field> fields, StoreId store) {
    StackedColumn previous = null;
    for (Field field : fields) {
      List<StackedColumn> alike =
          byKey.computeIfAbsent(ColumnKey.of(field), unused -> new ArrayList<>());
      StackedColumn column = null;
      for (int i = 0; column == null && i < alike.size(); i++) {
        column = alike.get(i).admit(field, store) ? alike.get(i) : null;
      }
      if (column == null) {
        column = new StackedColumn(field, store);
        column.admit(field, store);
        if (!alike.isEmpty()) {
          column.name = alike.get(0).name;
          previous = alike.get(alike.size() - 1);
          note(
              "column '"
                  + column.name
                  + "' was logged with several types, and the further ones are in columns that end in a number");
        }
        alike.add(column);
        columns.add(columns.lastIndexOf(previous) + 1, column);
      }
      previous = column;
    }
  }

  private void note(String note) {
    if (notes.size() <= MAX_NOTES) {
      notes.add(notes.size() < MAX_NOTES ? note : "further notes are left out");
    }
  }

  /** Makes the names differ, whatever their case. */
  void settleNames() {
    Set<String> taken =
        new HashSet<>(Set.of(ColumnKey.APPLICATION.name(), ColumnKey.RECORDING.name()));
    columns.forEach(column -> column.name = ColumnKey.distinct(column.name, taken));
  }

  @Override
  public TableSchema schema() {
    return new TableSchema(
        Stream.concat(
                idColumns.stream()
                    .map(ColumnKey::idField)
                    .map(id -> idsInRuns ? new Field(id.name(), RUNS, false) : id),
                columns.stream().map(StackedColumn::field))
            .toList(),
        Map.of(TableSchema.QUERY_INDEX, index));
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /**
   * Small batches are joined, since each one costs its readers about as much as thousands of rows
   * do.
   */
  @Override
  public @Nullable List<Column> next() {
    List<List<Column>> batches = new ArrayList<>();
    List<Column> batch;
    for (long bytes = 0; bytes < BATCH_BYTES && (batch = nextOfOne()) != null; ) {
      batches.add(batch);
      bytes += batch.stream().mapToLong(column -> 256 + column.bytes(0, column.length())).sum();
    }
    if (batches.size() < 2) {
      return batches.isEmpty() ? null : batches.get(0);
    }
    int rows = batches.stream().mapToInt(some -> some.get(0).length()).sum();
    return IntStream.range(0, batches.get(0).size())
        .mapToObj(
            i -> {
              ColumnBuilder joined = new ColumnBuilder(batches.get(0).get(i).type());
              joined.reserve(rows);
              batches.forEach(some -> joined.append(some.get(i), 0, some.get(i).length()));
              return joined.view();
            })
        .toList();
  }

  private @Nullable List<Column> nextOfOne() {
    while (!waiting.isEmpty() || openNext()) {
      QueryResult part = waiting.element();
      StoreId store = requireNonNull(reading).id();
      List<Column> batch = part.next();
      if (batch == null) {
        waiting.remove().notes().forEach(note -> note(store + ": " + note));
        sources = null;
      } else if (!batch.isEmpty() && batch.get(0).length() > 0) {
        return fit(part.schema().fields(), batch, store);
      }
    }
    return null;
  }

  private boolean openNext() {
    while (waiting.isEmpty()) {
      close();
      if (opened == stores.size()) {
        return false;
      }
      reading = opener.apply(stores.get(opened++));
      waiting.addAll(reading == null ? List.of() : parts.of(reading, true));
    }
    return true;
  }

  private List<Column> fit(List<Field> fields, List<Column> batch, StoreId store) {
    int[][] from = sources != null ? sources : route(fields);
    sources = from;
    int rows = batch.get(0).length();
    List<Column> fitted = new ArrayList<>();
    for (ColumnKey id : idColumns) {
      ColumnBuilder text = new ColumnBuilder(id.idField().type());
      Values.add(
          text, id.equals(ColumnKey.APPLICATION) ? store.applicationId() : store.recordingId());
      if (idsInRuns) {
        ColumnBuilder end = new ColumnBuilder(DataType.of(TypeKind.INT32));
        end.addLong(rows);
        fitted.add(text.build().inRuns(RUNS, end.build()));
      } else {
        text.repeat(text.build(), 0, rows - 1);
        fitted.add(text.view());
      }
    }
    for (int i = 0; i < from.length; i++) {
      fitted.add(columns.get(i).gather(fields, batch, from[i], rows, store));
    }
    return fitted;
  }

  /**
   * For each column, the fields that feed it. One that has appeared since the columns were found
   * feeds none.
   */
  private int[][] route(List<Field> fields) {
    Map<StackedColumn, List<Integer>> feeds = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      StackedColumn fed =
          byKey.getOrDefault(ColumnKey.of(field), List.of()).stream()
              .filter(column -> column.takes(field))
              .findFirst()
              .orElse(null);
      if (fed != null) {
        feeds.computeIfAbsent(fed, unused -> new ArrayList<>()).add(i);
      }
    }
    return columns.stream()
        .map(
            column ->
                feeds.getOrDefault(column, List.of()).stream()
                    .mapToInt(Integer::intValue)
                    .toArray())
        .toArray(int[][]::new);
  }

  @Override
  public void close() {
    if (reading != null) {
      reading.close();
      reading = null;
    }
  }
}

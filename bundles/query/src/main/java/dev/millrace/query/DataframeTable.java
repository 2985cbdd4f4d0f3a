package dev.millrace.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A dataframe query's rows, as batches of Arrow columns. */
final class DataframeTable implements QueryResult {
  private static final int BATCH_ROWS = 32_768;

  private final DataframeQuery query;
  private final StoreId store;
  private final DataframeCursor cursor;
  private final ResultLayout layout;
  private final TableSchema schema;
  private final List<String> notes = new ArrayList<>();
  private final Times[] times;
  private final List<Series> statics;
  private ColumnBuilder entities = new ColumnBuilder(DataType.of(TypeKind.UTF8));
  private boolean begun;
  private boolean ended;

  /**
   * Whether a row need only look at the series that were logged in it, while the others' columns
   * repeat their cells.
   */
  private final boolean holds;

  private boolean holding;
  private long heldBytes;

  // The batch so far.
  private int rows;
  private long bytes;

  /** The column of a timeline. */
  private static final class Times {
    final int field;
    final Timeline timeline;

    /** If not null, these are the times at which its cells were logged. */
    final @Nullable Series logged;

    ColumnBuilder values;

    Times(int field, Timeline timeline, @Nullable Series logged) {
      this.logged = logged;
      this.field = field;
      this.timeline = timeline;
      this.values = new ColumnBuilder(timeline.type().arrowType());
    }

    void add(long time) {
      if (time == Long.MIN_VALUE) {
        values.addNull();
      } else {
        values.addLong(time);
      }
    }

    Column finish() {
      Column column = values.view();
      values = new ColumnBuilder(timeline.type().arrowType()).sizedLike(column);
      return column;
    }
  }

  DataframeTable(DataframeQuery query, ChunkSource source) {
    this.query = query;
    this.store = source.id();
    this.begun = query.continuing;

    this.cursor = query.run(source);
    this.layout = new ResultLayout(query, source, cursor);
    this.schema =
        new TableSchema(
            layout.fields,
            Map.of(TableSchema.QUERY_INDEX, Objects.requireNonNullElse(query.index, "")));
    this.times =
        layout.timelines.entrySet().stream()
            .map(
                entry ->
                    new Times(
                        entry.getKey(), entry.getValue(), layout.loggedAt.get(entry.getKey())))
            .toArray(Times[]::new);
    this.statics = layout.series.stream().filter(series -> series.fixed != null).toList();
    HiddenRows.describe(query, source, cursor.allSeries()).ifPresent(notes::add);
    this.holds =
        cursor.fillsForGood()
            && !query.isLong
            && layout.series.stream().allMatch(series -> series.outputs.size() == 1);
    if (!query.isLong && !query.loggedAt && query.maxAge < 0) {
      cursor.takeStretches(
          this::addStretch, Math.max(1, (int) Math.min(4096, query.batchBytes / rowBytes())));
    }
  }

  /** What a row takes even if its cells are null, and its static cells. */
  private long rowBytes() {
    return 1
        + 8L * layout.fields.size()
        + statics.stream()
            .map(series -> requireNonNull(series.fixed))
            .mapToLong(cell -> cell.chunk().bytes(cell.row(), cell.row() + 1))
            .sum();
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public @Nullable List<Column> next() {
    rows = 0;
    bytes = 0;
    while (!ended
        && rows < BATCH_ROWS
        && bytes + 8L * rows * layout.fields.size() < query.batchBytes) {
      if (!cursor.next()) {
        end();
      } else if (query.isLong) {
        addRowPerEntity();
      } else if (holds) {
        addHeldRow();
      } else {
        addRow(
            query.fill ? layout.series : cursor.touched(), query.fill ? List.of() : statics, null);
      }
    }
    release();
    if (rows == 0) {
      return null;
    }
    Column[] columns = new Column[layout.fields.size()];
    for (int i = 0; i < columns.length; i++) {
      CellOutput output = layout.outputs.get(i);
      if (output != null) {
        columns[i] = output.finish(rows);
      } else if (i == layout.entityField) {
        columns[i] = entities.view();
        entities = new ColumnBuilder(columns[i].type());
      }
    }
    for (Times column : times) {
      columns[column.field] = column.finish();
    }
    return List.of(columns);
  }

  private void end() {
    ended = true;
    if (cursor.collapsedRows() > 0) {
      notes.add(
          "rows that share a time were collapsed into one, at "
              + cursor.collapsedRows()
              + (cursor.collapsedRows() == 1 ? " time" : " times")
              + "; ‹all-rows› keeps them all");
    }
  }

  /**
   * Adds a result row. Timelines other than the index take their times from the series in {@code
   * timed}, or from all series if that is null.
   */
  private void addRow(List<Series> temporal, List<Series> fixed, @Nullable List<Series> timed) {
    for (int i = 0; i < temporal.size(); i++) {
      // A Clear touches static series too.
      if (fixed.isEmpty() || !temporal.get(i).isStatic) {
        addCell(temporal.get(i), rows);
      }
    }
    for (int i = 0; i < fixed.size(); i++) {
      addCell(fixed.get(i), rows);
    }
    endRow(timed);
  }

  private void endRow(@Nullable List<Series> timed) {
    for (Times column : times) {
      String name = column.timeline.name();
      CellRef cell = column.logged == null ? null : cursor.feeder(column.logged);
      column.add(
          column.logged == null
              ? cursor.time(name, timed)
              : cell == null ? Long.MIN_VALUE : cell.time(name));
    }
    rows++;
  }

  private void addHeldRow() {
    List<Series> changed = holding ? cursor.touched() : layout.series;
    for (int i = 0; i < changed.size(); i++) {
      Series series = changed.get(i);
      release(series);
      CellRef cell = series.outputs.isEmpty() ? null : cursor.feeder(series);
      if (cell != null) {
        Column cells = cell.chunk().cells(cell.component());
        series.heldBytes = outputFor(series, cells).hold(rows, cells, cell.row());
        heldBytes += series.heldBytes;
      }
    }
    holding = true;
    bytes += heldBytes;
    endRow(null);
  }

  private void release(Series series) {
    if (series.heldBytes >= 0) {
      series.outputs.get(0).repeatUpTo(rows);
      heldBytes -= series.heldBytes;
      series.heldBytes = -1;
    }
  }

  /** Brings all columns up to the current row. */
  private void release() {
    if (holding) {
      layout.series.forEach(this::release);
      holding = false;
    }
  }

  private void addCell(Series series, int row) {
    if (series.outputs.isEmpty()) {
      return;
    } else if (cursor.isCleared(series)) {
      series.outputs.get(0).putEmpty(row);
      return;
    }
    CellRef cell = cursor.feeder(series);
    if (cell != null) {
      put(series, row, cell.chunk().cells(cell.component()), cell.row(), cell.row() + 1);
    }
  }

  private void put(Series series, int row, Column cells, int from, int to) {
    bytes += outputFor(series, cells).put(row, cells, from, to);
  }

  private CellOutput outputFor(Series series, Column cells) {
    for (int i = 0; i < series.outputs.size(); i++) {
      if (series.outputs.get(i).takes(cells.type())) {
        return series.outputs.get(i);
      }
    }
    throw new QueryException(
        "column '%s' of %s has cells of %s, and its file's footer lists another type; `millrace optimize` writes a file whose footer tells of both"
            .formatted(series.column.name(), store, cells.type().element()));
  }

  /**
   * The cursor stands on the first of these rows, and in the others only the chunk's own cells
   * differ.
   */
  private void addStretch(Chunk chunk, int from, int to) {
    release();
    for (Series series : layout.series) {
      CellRef cell = cursor.feeder(series);
      if (cursor.isTouched(series)) {
        put(series, rows, chunk.cells(requireNonNull(cell).component()), from, to);
      } else if (cell != null) {
        for (int row = rows; row < rows + to - from; row++) {
          addCell(series, row);
        }
      }
    }
    for (Times column : times) {
      String name = column.timeline.name();
      TimeColumn own = chunk.times(name);
      long floor = name.equals(query.index) ? Long.MIN_VALUE : cursor.greatestFilled(name);
      if (own != null
          && floor <= own.min()
          && own.values().type().equals(column.timeline.type().arrowType())) {
        column.values.append(own.values(), from, to);
      } else {
        for (int row = from; row < to; row++) {
          column.add(own == null ? floor : Math.max(floor, own.at(row)));
        }
      }
    }
    rows += to - from;
  }

  /**
   * Adds a row for each entity that has a cell at the current time. An entity with only static data
   * gets a single row, at the first time.
   */
  private void addRowPerEntity() {
    Set<PathState> paths = new TreeSet<>(Comparator.comparing(path -> path.entity));
    for (Series series : query.fill || !begun ? layout.series : cursor.touched()) {
      if (!series.outputs.isEmpty()
          && cursor.feeder(series) != null
          && !(begun && series.isStatic)) {
        paths.add(series.path);
      }
    }
    begun = true;
    for (PathState path : paths) {
      List<Series> own = List.copyOf(path.series.values());
      Values.add(entities, path.entity.toString());
      bytes += path.entity.toString().length();
      addRow(own, List.of(), own);
    }
  }
}

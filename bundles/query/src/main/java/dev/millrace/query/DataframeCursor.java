package dev.millrace.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.RowRun;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import dev.millrace.internal.query.RowMerge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the rows of a {@link DataframeQuery}, in order of time. It holds one row at a time.
 * Only one thread may use a cursor.
 */
public final class DataframeCursor {
  private final DataframeQuery query;
  private final ChunkSource source;
  private final DataframePlan plan;
  private final List<DataframeColumn> columns;

  /** By result column; null for a timeline. */
  private final @Nullable Series[] outputs;

  private final List<Series> required;
  private final Iterator<TimeRange> ranges;

  private Latest.Window window = new Latest.Window("", TimeRange.ALL);
  private RowMerge<PathState> rows = new RowMerge<>();
  private RowMerge.@Nullable Cursor<PathState> cursor;

  /** Whether the window must still give a row, with data or without. */
  private boolean rowOwed;

  // The current row.
  private final List<Series> touched = new ArrayList<>();
  private boolean anyShown;
  private long row;
  private long time;
  private long collapsedRows;
  private long lastCollapsed;

  /** Takes neighbouring rows of one chunk, each of which is a whole row of the result. */
  @FunctionalInterface
  interface Stretches {
    void accept(Chunk chunk, int from, int to);
  }

  private @Nullable Stretches stretches;
  private int maxStretch;

  DataframeCursor(DataframeQuery query, ChunkSource source) {
    this.query = query;
    this.source = source;
    this.plan = new DataframePlan(source, query);
    if (query.index == null) {
      ranges = Collections.emptyIterator();
      rowOwed = true;
    } else {
      DataframeQuery.timeline(plan.timelines, query.index);
      ranges =
          (query.times == null ? Stream.of(query.range) : query.times.stream().map(TimeRange::at))
              .iterator();
    }
    List<Series> notNull =
        query.notNull.stream().map(name -> plan.series(name, List.of())).toList();
    required = query.times == null && query.index != null ? notNull : List.of();
    columns =
        List.copyOf(
            query.selection == null
                ? plan.defaultColumns()
                : query.selection.stream().map(plan::column).toList());
    outputs = new Series[columns.size()];
    for (int i = 0; i < outputs.length; i++) {
      outputs[i] =
          columns.get(i) instanceof DataframeColumn.Cells cells ? plan.series(cells) : null;
    }
  }

  public List<DataframeColumn> columns() {
    return columns;
  }

  /** The series of the query's contents, selected or not. */
  List<Series> allSeries() {
    return plan.series;
  }

  /** Moves to the next row, or the first; false if there is none. */
  public boolean next() {
    while (true) {
      while (cursor != null) {
        if (gatherRow(cursor)) {
          rowOwed = false;
          return true;
        }
      }
      if (rowOwed) {
        rowOwed = false;
        startRow(window.range.min());
        return true;
      }
      if (query.index == null || !ranges.hasNext()) {
        return false;
      }
      open(new Latest.Window(query.index, ranges.next()));
    }
  }

  private void open(Latest.Window next) {
    window = next;
    rowOwed = query.times != null;
    rows = new RowMerge<>();
    for (PathState path : plan.paths.values()) {
      if (path.hasClears || !path.series.isEmpty()) {
        for (RowRun run : source.runs(path.entity, window.timeline, window.range)) {
          if (path.needs(run.schema())) {
            rows.add(run, path);
          }
        }
      }
    }
    cursor = rows.first();
  }

  private void startRow(long at) {
    row++;
    time = at;
    // Without filling, no past cell is needed, and each would keep its chunk in memory.
    for (int i = 0; !query.fill && i < touched.size(); i++) {
      touched.get(i).latest.set(window, null);
    }
    touched.clear();
    anyShown = false;
  }

  /**
   * Makes {@link #next} pass such stretches of rows to {@code taker}, while the cursor stands on
   * the stretch's first row. {@code next} then stops at the row after the stretch.
   */
  void takeStretches(Stretches taker, int maxRows) {
    stretches = required.isEmpty() ? taker : null;
    maxStretch = maxRows;
  }

  /** Takes in the logged rows that make one row of the result, and says whether that is kept. */
  @SuppressWarnings("ReferenceEquality") // a stretch lies in the very same chunk
  private boolean gatherRow(RowMerge.Cursor<PathState> first) {
    Chunk chunk = first.run.chunk();
    int from = first.run.row();
    int last = from;
    long lastTime = first.time;
    RowMerge.Cursor<PathState> current = rows.next();
    if (stretches != null
        && current == first
        && current.run.row() == from + 1
        && first.owner.isDense(chunk)) {
      long firstTime = lastTime;
      int end = Chunks.fit(chunk, from, maxStretch, query.batchBytes / 2);
      for (;
          current == first
              && last + 1 < end
              && current.time != lastTime
              && current.run.row() == last + 1
              && current.run.chunk() == chunk;
          current = rows.next()) {
        last++;
        last += rows.skip(end - last - 1);
        lastTime = current.time;
      }
      if (last > from) {
        startRow(firstTime);
        takeIn(first.owner, chunk, from);
        stretches.accept(chunk, from, last);
      }
    }
    startRow(lastTime);
    takeIn(first.owner, chunk, last);
    for (;
        current != null
            && current.time == time
            && (!query.allRows
                || current.run.chunk().compareRowIds(current.run.row(), chunk, last) == 0);
        current = rows.next()) {
      takeIn(current.owner, current.run.chunk(), current.run.row());
    }
    cursor = current;
    boolean kept = required.isEmpty();
    for (int i = 0; !kept && i < required.size(); i++) {
      kept = isTouched(required.get(i));
    }
    return anyShown && kept;
  }

  /**
   * Whether a filled value always stays until the cursor passes a newer cell of its series. That is
   * not so with Clears or a maximum age, or with chosen times, between which the cursor skips rows.
   */
  boolean fillsForGood() {
    return query.fill
        && query.times == null
        && query.maxAge < 0
        && plan.paths.values().stream().noneMatch(path -> path.hasClears);
  }

  private void takeIn(PathState path, Chunk chunk, int at) {
    @Nullable Series[] targets = path.targets(chunk.schema());
    for (int column = 0; column < targets.length; column++) {
      Series series = targets[column];
      if (series != null && !chunk.cells(column).isNull(at)) {
        CellRef cell = new CellRef(chunk, at, column);
        if (series.touchedRow == row
            && lastCollapsed != row
            && series.clearedBy == null
            && cell.isAfter(requireNonNull(series.latest.get(window)), window.timeline)) {
          lastCollapsed = row;
          collapsedRows++;
        }
        series.latest.set(window, cell);
        // A Clear in the very same row wins, in whichever chunk it came.
        CellRef clear = series.touchedRow == row ? series.clearedBy : null;
        touch(series, clear != null && !cell.isAfter(clear, window.timeline) ? clear : null);
      }
    }
    int column = path.clearColumn(chunk.schema());
    if (column >= 0 && !chunk.cells(column).isNull(at)) {
      CellRef clear = new CellRef(chunk, at, column);
      path.latestClear.set(window, clear);
      clear(path, clear);
      if (Clears.isRecursive(clear)) {
        path.descendants.forEach(below -> clear(below, clear));
      }
    }
  }

  private void clear(PathState path, CellRef clear) {
    for (Series series : path.series.values()) {
      if (!series.isClear) {
        touch(series, clear);
      }
    }
  }

  private void touch(Series series, @Nullable CellRef clearedBy) {
    if (series.touchedRow != row) {
      touched.add(series);
      anyShown |= series.shown;
    }
    series.touchedRow = row;
    series.clearedBy = clearedBy;
  }

  /** The logged cell, or the Clear, that gives a series its value in this row. */
  @Nullable CellRef feeder(Series series) {
    if (series.isStatic) {
      return series.fixed;
    }
    if (series.touchedRow == row) {
      return series.clearedBy != null ? series.clearedBy : series.latest.get(window);
    }
    CellRef earlier = query.fill ? series.latest.get(window) : null;
    boolean gone =
        earlier == null
            || (!series.isClear && series.path.hides(earlier, window))
            || (query.maxAge >= 0
                && Long.compareUnsigned(time - earlier.time(window.timeline), query.maxAge) > 0);
    return gone ? null : earlier;
  }

  /** The current row's cell in a {@link DataframeColumn.Cells} column. A Clear shows as empty. */
  public @Nullable Cell cell(int column) {
    Series series = outputs[column];
    if (series == null) {
      throw new IllegalArgumentException("column " + column + " is a timeline");
    }
    if (isCleared(series)) {
      return series.emptyCell();
    }
    CellRef feeder = feeder(series);
    return feeder == null ? null : feeder.cell();
  }

  /**
   * The current row's time in a {@link DataframeColumn.Times} column. On a timeline other than the
   * index, this is the greatest time among the row's cells, or null if none of them is on that
   * timeline.
   */
  public @Nullable Long time(int column) {
    if (outputs[column] != null) {
      throw new IllegalArgumentException("column " + column + " is a component");
    }
    long found = time(columns.get(column).name(), null);
    return found == Long.MIN_VALUE ? null : found;
  }

  /**
   * Like {@link #time(int)}, but considers only the given series, or all if {@code among} is null.
   * Returns {@link Long#MIN_VALUE} in place of null.
   */
  long time(String timeline, @Nullable List<Series> among) {
    return timeline.equals(query.index)
        ? time
        : greatest(timeline, among != null ? among : query.fill ? plan.series : touched, true);
  }

  /** The greatest time of the cells that were filled in. */
  long greatestFilled(String timeline) {
    return query.fill ? greatest(timeline, plan.series, false) : Long.MIN_VALUE;
  }

  private long greatest(String timeline, List<Series> among, boolean touchedToo) {
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < among.size(); i++) {
      Series series = among.get(i);
      CellRef feeder = series.shown && (touchedToo || !isTouched(series)) ? feeder(series) : null;
      TimeColumn times = feeder == null ? null : feeder.chunk().times(timeline);
      if (feeder != null && times != null) {
        greatest = Math.max(greatest, times.at(feeder.row()));
      }
    }
    return greatest;
  }

  /**
   * The number of result rows so far in which a cell was hidden by a later cell with the same time.
   * {@link DataframeQuery#allRows} avoids that.
   */
  public long collapsedRows() {
    return collapsedRows;
  }

  @Nullable Series series(int column) {
    return outputs[column];
  }

  /** The series that have a cell or a Clear in the current row. */
  List<Series> touched() {
    return touched;
  }

  boolean isTouched(Series series) {
    return !series.isStatic && series.touchedRow == row;
  }

  boolean isCleared(Series series) {
    return isTouched(series) && series.clearedBy != null;
  }
}

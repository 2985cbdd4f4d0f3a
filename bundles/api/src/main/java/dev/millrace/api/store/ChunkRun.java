package dev.millrace.api.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Column;
import org.jspecify.annotations.Nullable;

/**
 * A {@link RowRun} over the rows of one chunk that lie within a range of time. It serves sources
 * that have no index by time. Only one thread may use it.
 */
public final class ChunkRun implements RowRun {
  private final ChunkHandle handle;
  private final String timeline;
  private final TimeRange range;
  private @Nullable Chunk chunk;
  private @Nullable TimeColumn times;
  private int @Nullable [] order;
  private int position = -1;

  /** The chunk must be on the timeline. It is loaded by the first {@link #next}. */
  public ChunkRun(ChunkHandle handle, String timeline, TimeRange range) {
    this.handle = handle;
    this.timeline = timeline;
    this.range = range;
  }

  @Override
  public ChunkSchema schema() {
    return handle.schema();
  }

  @Override
  public long earliest() {
    return Math.max(range.min(), requireNonNull(handle.range(timeline)).min());
  }

  @Override
  public boolean next() {
    if (chunk == null) {
      start();
    } else {
      position++;
    }
    return position < chunk().rowCount() && time() <= range.max();
  }

  private void start() {
    chunk = handle.load();
    times = requireNonNull(chunk.times(timeline));
    order = Chunks.timeOrder(chunk, times);
    int low = 0;
    int high = chunk.rowCount();
    while (low < high) {
      position = (low + high) >>> 1;
      if (time() < range.min()) {
        low = position + 1;
      } else {
        high = position;
      }
    }
    position = low;
  }

  @Override
  public Chunk chunk() {
    return requireNonNull(chunk);
  }

  @Override
  public int row() {
    return order == null ? position : order[position];
  }

  @Override
  public long time() {
    return requireNonNull(times).at(row());
  }

  /** Scans a chunk for the non-null cell with the greatest (time, row id) at or before a time. */
  public static @Nullable CellRef latestIn(
      Chunk chunk, String component, String timeline, long time) {
    int column = chunk.schema().componentIndex(component);
    TimeColumn times = chunk.times(timeline);
    if (column < 0 || times == null || times.min() > time) {
      return null;
    }
    Column cells = chunk.cells(column);
    if (times.isSorted() && chunk.isSortedByRowId()) {
      int row = lastAtOrBefore(times, chunk.rowCount(), time);
      while (row >= 0 && cells.isNull(row)) {
        row--;
      }
      return row < 0 ? null : new CellRef(chunk, row, column);
    }
    int best = -1;
    long bestTime = Long.MIN_VALUE;
    for (int row = 0; row < chunk.rowCount(); row++) {
      long at = times.at(row);
      if (at >= bestTime
          && at <= time
          && !cells.isNull(row)
          && (at > bestTime || chunk.compareRowIds(row, chunk, best) > 0)) {
        best = row;
        bestTime = at;
      }
    }
    return best < 0 ? null : new CellRef(chunk, best, column);
  }

  private static int lastAtOrBefore(TimeColumn times, int rows, long time) {
    int low = times.max() <= time ? rows : 0;
    int high = rows;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (times.at(middle) <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }
}

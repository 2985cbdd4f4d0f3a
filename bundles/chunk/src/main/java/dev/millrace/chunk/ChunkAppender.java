package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.Footprint;

/**
 * Builds a chunk by copying rows from other chunks of the same schema. Only one thread at a time
 * may use an appender. The chunks that it returns never change, and may be passed to any thread.
 */
public final class ChunkAppender {
  private final EntityPath entity;
  private final ChunkSchema schema;
  private final ColumnBuilder rowIds = new ColumnBuilder(RowId.ARROW_TYPE);
  private final ColumnBuilder[] times;
  private final ColumnBuilder[] components;

  /** Per timeline: the least time, the greatest, and 1 once a time has fallen. */
  private final long[] bounds;

  private boolean sortedByRowId = true;
  private boolean sortedByTime = true;
  private long lastNanos;
  private long lastCounter;
  private long bytes;

  public ChunkAppender(EntityPath entity, ChunkSchema schema) {
    this.entity = entity;
    this.schema = schema;
    times = new ColumnBuilder[schema.timelineCount()];
    bounds = new long[3 * times.length];
    for (int i = 0; i < times.length; i++) {
      times[i] = new ColumnBuilder(schema.timelines().get(i).type().arrowType());
      bounds[3 * i] = Long.MAX_VALUE;
      bounds[3 * i + 1] = Long.MIN_VALUE;
    }
    components = new ColumnBuilder[schema.componentCount()];
    for (int i = 0; i < components.length; i++) {
      components[i] = new ColumnBuilder(schema.components().get(i).type());
    }
  }

  public ChunkSchema schema() {
    return schema;
  }

  public int rowCount() {
    return rowIds.length();
  }

  /** The sum of {@link Chunk#bytes(int, int)} over all that was appended. */
  public long bytes() {
    return bytes;
  }

  /** Whether the rows are in order by row id and on every timeline. */
  public boolean isSorted() {
    return sortedByRowId && sortedByTime;
  }

  /**
   * Whether a chunk's rows can be appended. The chunk must have the appender's schema, and {@link
   * ColumnBuilder#accepts} must allow each of its columns.
   */
  public boolean accepts(Chunk chunk) {
    if (!schema.equals(chunk.schema())) {
      return false;
    }
    for (int i = 0; i < components.length; i++) {
      if (!components[i].accepts(chunk.cells(i))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Copies the rows from {@code from} up to {@code to}. The caller must check {@link #accepts}
   * first, or dictionary values may come out wrong.
   */
  public void append(Chunk chunk, int from, int to) {
    if (from == to) {
      return;
    }
    appendRowIds(chunk, from, to);
    for (int i = 0; i < times.length; i++) {
      appendTimes(i, chunk.times(i), from, to);
    }
    for (int i = 0; i < components.length; i++) {
      components[i].append(chunk.cells(i), from, to);
    }
    bytes += chunk.bytes(from, to);
  }

  private void appendRowIds(Chunk chunk, int from, int to) {
    Column ids = chunk.rowIds();
    int order = Long.compareUnsigned(ids.getHalf(from, 0), lastNanos);
    order = order != 0 ? order : Long.compareUnsigned(ids.getHalf(from, 1), lastCounter);
    sortedByRowId =
        sortedByRowId
            && (order > 0 || rowCount() == 0)
            && (chunk.isSortedByRowId() || ChunkChecks.ascend(ids, from, to));
    lastNanos = ids.getHalf(to - 1, 0);
    lastCounter = ids.getHalf(to - 1, 1);
    rowIds.append(ids, from, to);
  }

  private void appendTimes(int timeline, TimeColumn source, int from, int to) {
    int at = 3 * timeline;
    if (source.isSorted() || to - from == source.values().length()) {
      long min = source.isSorted() ? source.at(from) : source.min();
      long max = source.isSorted() ? source.at(to - 1) : source.max();
      extend(at, min, max, source.isSorted());
    } else {
      for (int row = from; row < to; row++) {
        extend(at, source.at(row), source.at(row), true);
      }
    }
    times[timeline].append(source.values(), from, to);
  }

  private void extend(int at, long min, long max, boolean sorted) {
    if (!sorted || min < bounds[at + 1]) {
      bounds[at + 2] = 1;
      sortedByTime = false;
    }
    bounds[at] = Math.min(bounds[at], min);
    bounds[at + 1] = Math.max(bounds[at + 1], max);
  }

  /** The rows so far, under a new id, sharing the appender's arrays. */
  public Chunk view() {
    return chunk(false);
  }

  /** The rows so far, under a new id, in arrays with no spare room. */
  public Chunk build() {
    return chunk(true);
  }

  private Chunk chunk(boolean exact) {
    TimeColumn[] timeColumns = new TimeColumn[times.length];
    for (int i = 0; i < times.length; i++) {
      Column values = exact ? times[i].build() : times[i].view();
      timeColumns[i] =
          new TimeColumn(values, bounds[3 * i], bounds[3 * i + 1], bounds[3 * i + 2] == 0);
    }
    Column[] cells = new Column[components.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = exact ? components[i].build() : components[i].view();
    }
    Column ids = exact ? rowIds.build() : rowIds.view();
    return new Chunk(ChunkId.next(), entity, schema, ids, timeColumns, cells, sortedByRowId);
  }

  /** The heap that the appender takes beyond a current {@link #view}. */
  public long overheadBytes() {
    long overhead =
        Footprint.object(6, 26)
            + Footprint.array(8L * bounds.length)
            + Footprint.references(times.length)
            + Footprint.references(components.length)
            + rowIds.overheadBytes() * (1 + times.length);
    for (ColumnBuilder builder : components) {
      overhead += builder.overheadBytes();
    }
    return overhead;
  }
}

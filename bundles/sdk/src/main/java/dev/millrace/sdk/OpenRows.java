package dev.millrace.sdk;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one entity that have the same timelines and components, as growing columns. Its entity's
 * lock guards it, until it is sealed.
 */
final class OpenRows {
  /** About the heap of the objects around one column. */
  private static final int COLUMN_BYTES = 150;

  private final Timeline[] timelines;
  private final ComponentSpec[] specs;
  private final ColumnBuilder ids = new ColumnBuilder(RowId.ARROW_TYPE);
  private final ColumnBuilder[] times;
  private final ColumnBuilder[] instances;

  /**
   * The list column of each component. It is null as long as every row has exactly one instance,
   * because no offsets are needed then.
   */
  private final @Nullable ColumnBuilder[] cells;

  private final long reservedBytes;
  private final long fixedBytes;
  private long bytes;

  /**
   * Reserves room for the expected number of rows like the first, because growing step by step
   * would allocate three times as much.
   */
  OpenRows(Timeline[] timelines, Components first, int expectedRows) {
    this.timelines = timelines;
    this.specs = first.specs;
    this.times = new ColumnBuilder[timelines.length];
    this.instances = new ColumnBuilder[specs.length];
    this.cells = new ColumnBuilder[specs.length];
    long reserved = ids.reserve(expectedRows);
    long columns = 2L + times.length;
    for (int i = 0; i < times.length; i++) {
      times[i] = new ColumnBuilder(timelines[i].type().arrowType());
      reserved += times[i].reserve(expectedRows);
    }
    for (int i = 0; i < specs.length; i++) {
      instances[i] = new ColumnBuilder(specs[i].type().element());
      reserved += first.count(i) == 0 ? 0 : instances[i].reserve(expectedRows);
      columns += 1 + columnsOf(specs[i].type().element());
    }
    this.reservedBytes = reserved;
    this.fixedBytes = COLUMN_BYTES * columns;
  }

  private static int columnsOf(DataType type) {
    int count = 1;
    for (Field child : type.children()) {
      count += columnsOf(child.type());
    }
    return count;
  }

  boolean takes(Timeline[] given, Components row) {
    if (!Arrays.equals(timelines, given) || !Arrays.equals(specs, row.specs)) {
      return false;
    }
    for (int i = 0; i < instances.length; i++) {
      if (!row.fits(i, instances[i])) {
        return false;
      }
    }
    return true;
  }

  void add(long[] at, Components row, long rowBytes) {
    RowId id = RowId.next();
    ids.addHalves(id.nanos(), id.counter());
    for (int i = 0; i < times.length; i++) {
      times[i].addLong(at[i]);
    }
    for (int i = 0; i < instances.length; i++) {
      ColumnBuilder lists = cells[i] == null && row.count(i) != 1 ? toLists(i) : cells[i];
      row.appendTo(i, instances[i]);
      if (lists != null) {
        lists.endList();
      }
    }
    bytes += rowBytes;
  }

  private ColumnBuilder toLists(int component) {
    DataType type = specs[component].type();
    ColumnBuilder lists = new ColumnBuilder(type);
    lists.append(
        instances[component].view().wrappedInLists(type), 0, instances[component].length());
    cells[component] = lists;
    instances[component] = lists.items();
    return lists;
  }

  int rowCount() {
    return ids.length();
  }

  boolean isStatic() {
    return timelines.length == 0;
  }

  /**
   * A key for static rows: later rows with an equal key replace these. Null if the rows are not
   * static, or if they name a child frame, since an entity keeps a static value for each frame.
   */
  @Nullable Object slot(EntityPath entity) {
    return isStatic() && Stream.of(specs).noneMatch(spec -> spec.name().endsWith(":child_frame"))
        ? List.of(entity, List.of(specs))
        : null;
  }

  long heapBytes() {
    return Math.max(bytes, reservedBytes) + fixedBytes;
  }

  Chunk toChunk(EntityPath entity) {
    List<Column> columns = new ArrayList<>(List.of(ids.view()));
    Stream.of(times).forEach(column -> columns.add(column.view()));
    for (int i = 0; i < specs.length; i++) {
      ColumnBuilder lists = cells[i];
      columns.add(
          lists != null ? lists.view() : instances[i].view().wrappedInLists(specs[i].type()));
    }
    return Chunk.of(
        ChunkId.next(),
        entity,
        new ChunkSchema(List.of(timelines), List.of(specs)),
        columns.toArray(new Column[0]));
  }
}

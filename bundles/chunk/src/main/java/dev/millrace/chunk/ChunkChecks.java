package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.error.MalformedDataException;

/** Validates the columns of a new chunk once, so that all later code can trust the chunk. */
final class ChunkChecks {
  private ChunkChecks() {}

  static Chunk assemble(ChunkId id, EntityPath entity, ChunkSchema schema, Column[] columns) {
    TimeColumn[] times = new TimeColumn[schema.timelineCount()];
    Column[] components = new Column[schema.componentCount()];
    if (columns.length != 1 + times.length + components.length) {
      throw new MalformedDataException(columns.length + " columns do not fit schema " + schema);
    }
    Column rowIds = columns[0];
    int rows = rowIds.length();
    if (!rowIds.type().equals(RowId.ARROW_TYPE) || rowIds.nullCount() > 0) {
      throw new MalformedDataException("row ids must be 16 bytes each, and never null");
    }
    for (int i = 0; i < times.length; i++) {
      Timeline timeline = schema.timelines().get(i);
      Column values = columns[1 + i];
      if (TimeType.of(values.type()) != timeline.type() || values.length() != rows) {
        throw misfit("timeline", timeline.name(), values, rows, timeline.type().arrowType());
      }
      times[i] = TimeColumn.scan(timeline, values);
    }
    for (int i = 0; i < components.length; i++) {
      ComponentSpec spec = schema.components().get(i);
      Column cells = columns[1 + times.length + i];
      if (!cells.type().equals(spec.type()) || cells.length() != rows) {
        throw misfit("component", spec.name(), cells, rows, spec.type());
      }
      components[i] = cells;
    }
    return new Chunk(id, entity, schema, rowIds, times, components, ascend(rowIds, 0, rows));
  }

  static boolean ascend(Column rowIds, int from, int to) {
    if (to - from < 2) {
      return true;
    }
    long nanos = 0;
    long counter = 0;
    long[] halves = new long[2 * Math.min(to - from, Column.BULK)];
    for (int start = from; start < to; start += Column.BULK) {
      int count = Math.min(Column.BULK, to - start);
      rowIds.getHalves(start, count, halves);
      for (int i = 0; i < count; i++) {
        // With the sign bit flipped, the unsigned halves compare as they are.
        long nextNanos = halves[2 * i] ^ Long.MIN_VALUE;
        long nextCounter = halves[2 * i + 1] ^ Long.MIN_VALUE;
        if (start + i > from
            && (nextNanos < nanos || (nextNanos == nanos && nextCounter <= counter))) {
          return false;
        }
        nanos = nextNanos;
        counter = nextCounter;
      }
    }
    return true;
  }

  private static MalformedDataException misfit(
      String what, String name, Column column, int rows, DataType expected) {
    return new MalformedDataException(
        "%s '%s' has %d values of %s for %d rows of %s"
            .formatted(what, name, column.length(), column.type(), rows, expected));
  }
}

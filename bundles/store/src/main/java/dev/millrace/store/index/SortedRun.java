package dev.millrace.store.index;

import dev.millrace.api.store.CellRef;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.arrow.Footprint;
import org.jspecify.annotations.Nullable;

/**
 * Segments that follow one another without overlap, and so one sorted sequence of rows.
 *
 * @param segmentBytes the heap of the segments themselves
 */
record SortedRun(AppendList<Segment> segments, long rows, long segmentBytes) {
  static final SortedRun EMPTY = new SortedRun(AppendList.empty(), 0, 0);

  SortedRun plus(Segment segment) {
    return new SortedRun(
        segments.plus(segment), rows + segment.size, segmentBytes + segment.heapBytes());
  }

  /** Only the rows of the chunks from an ordinal on. */
  SortedRun from(int ordinal) {
    SortedRun rest = EMPTY;
    for (int i = 0; i < segments.size(); i++) {
      Segment segment = segments.get(i).from(ordinal);
      rest = segment == null ? rest : rest.plus(segment);
    }
    return rest;
  }

  Segment last() {
    return segments.get(segments.size() - 1);
  }

  long heapBytes() {
    return Footprint.object(1, 16) + segments.heapBytes() + segmentBytes;
  }

  /** The last segment that has a key of at most {@code limit}, or -1. */
  int segmentAtOrBefore(long limit) {
    return segments.countAtMost(segment -> segment.firstKey, limit) - 1;
  }

  /** The last non-null cell of a column at or before a time. */
  @Nullable CellRef latest(AppendList<StoredChunk> chunks, int column, long time) {
    for (int index = segmentAtOrBefore(time); index >= 0; index--) {
      Segment segment = segments.get(index);
      for (int position = segment.countAtMost(chunks, time) - 1; position >= 0; position--) {
        Chunk chunk = segment.chunk(chunks, position);
        if (!chunk.cells(column).isNull(segment.row(position))) {
          return new CellRef(chunk, segment.row(position), column);
        }
      }
    }
    return null;
  }

  /** In a run of row ids, finds the stored row that has the id of {@code probe}'s row. */
  @Nullable CellRef find(AppendList<StoredChunk> chunks, Chunk probe, int row) {
    long key = Segment.keyOf(probe, Segment.ROW_IDS, row);
    int low = 0;
    int high = segments.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      Segment segment = segments.get(middle);
      boolean after =
          segment.firstKey != key
              ? segment.firstKey > key
              : segment.compare(chunks, 0, key, probe, row) > 0;
      low = after ? low : middle + 1;
      high = after ? middle : high;
    }
    if (low == 0 || segments.get(low - 1).lastKey < key) {
      return null;
    }
    Segment segment = segments.get(low - 1);
    low = 0;
    high = segment.size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = segment.compare(chunks, middle, key, probe, row);
      if (order == 0) {
        return new CellRef(segment.chunk(chunks, middle), segment.row(middle), 0);
      }
      low = order < 0 ? middle + 1 : low;
      high = order < 0 ? high : middle;
    }
    return null;
  }
}

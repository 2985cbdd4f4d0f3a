package dev.millrace.store.index;

import dev.millrace.api.store.CellRef;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.arrow.Footprint;
import org.jspecify.annotations.Nullable;

/**
 * Slices that follow one another without overlap, and so one sorted sequence of rows.
 *
 * @param sliceBytes the heap of the slices themselves
 */
record SortedRun(AppendList<RunSlice> slices, long rows, long sliceBytes) {
  static final SortedRun EMPTY = new SortedRun(AppendList.empty(), 0, 0);

  SortedRun plus(RunSlice slice) {
    return new SortedRun(slices.plus(slice), rows + slice.size, sliceBytes + slice.heapBytes());
  }

  /** Only the rows of the chunks from an ordinal on. */
  SortedRun from(int ordinal) {
    SortedRun rest = EMPTY;
    for (int i = 0; i < slices.size(); i++) {
      RunSlice slice = slices.get(i).from(ordinal);
      rest = slice == null ? rest : rest.plus(slice);
    }
    return rest;
  }

  RunSlice last() {
    return slices.get(slices.size() - 1);
  }

  long heapBytes() {
    return Footprint.object(1, 16) + slices.heapBytes() + sliceBytes;
  }

  /** The last slice that has a key of at most {@code limit}, or -1. */
  int sliceAtOrBefore(long limit) {
    return slices.countAtMost(slice -> slice.firstKey, limit) - 1;
  }

  /** The last non-null cell of a column at or before a time. */
  @Nullable CellRef latest(AppendList<StoredChunk> chunks, int column, long time) {
    for (int index = sliceAtOrBefore(time); index >= 0; index--) {
      RunSlice slice = slices.get(index);
      for (int position = slice.countAtMost(chunks, time) - 1; position >= 0; position--) {
        Chunk chunk = slice.chunk(chunks, position);
        if (!chunk.cells(column).isNull(slice.row(position))) {
          return new CellRef(chunk, slice.row(position), column);
        }
      }
    }
    return null;
  }

  /** In a run of row ids, finds the stored row that has the id of {@code probe}'s row. */
  @Nullable CellRef find(AppendList<StoredChunk> chunks, Chunk probe, int row) {
    long key = RunSlice.keyOf(probe, RunSlice.ROW_IDS, row);
    int low = 0;
    int high = slices.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      RunSlice slice = slices.get(middle);
      boolean after =
          slice.firstKey != key
              ? slice.firstKey > key
              : slice.compare(chunks, 0, key, probe, row) > 0;
      low = after ? low : middle + 1;
      high = after ? middle : high;
    }
    if (low == 0 || slices.get(low - 1).lastKey < key) {
      return null;
    }
    RunSlice slice = slices.get(low - 1);
    low = 0;
    high = slice.size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = slice.compare(chunks, middle, key, probe, row);
      if (order == 0) {
        return new CellRef(slice.chunk(chunks, middle), slice.row(middle), 0);
      }
      low = order < 0 ? middle + 1 : low;
      high = order < 0 ? high : middle;
    }
    return null;
  }
}

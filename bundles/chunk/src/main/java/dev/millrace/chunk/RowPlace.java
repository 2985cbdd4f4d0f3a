package dev.millrace.chunk;

import java.util.BitSet;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A row of a chunk, with its time on one timeline. Rows are ordered by that, and then by id. */
record RowPlace(Chunk chunk, int row, long time) {
  /** The times are null for a static chunk. */
  static RowPlace of(Chunk chunk, int row, @Nullable TimeColumn times) {
    return new RowPlace(chunk, row, times == null ? 0 : times.at(row));
  }

  /** Returns the latest of the given rows that passes a test, or null if none does. */
  static @Nullable RowPlace lastOf(
      Chunk chunk, BitSet rows, @Nullable TimeColumn times, IntPredicate test) {
    boolean sorted = chunk.isSortedByRowId() && (times == null || times.isSorted());
    RowPlace best = null;
    for (int row = rows.length() - 1;
        row >= 0 && (best == null || !sorted);
        row = rows.previousSetBit(row - 1)) {
      if ((best == null || times == null || times.at(row) >= best.time) && test.test(row)) {
        best = of(chunk, row, times).later(best);
      }
    }
    return best;
  }

  int compare(RowPlace other) {
    return time != other.time
        ? Long.compare(time, other.time)
        : chunk.compareRowIds(row, other.chunk, other.row);
  }

  RowPlace later(@Nullable RowPlace other) {
    return other == null || compare(other) >= 0 ? this : other;
  }

  void addTo(Map<Chunk, BitSet> rows) {
    rows.computeIfAbsent(chunk, unused -> new BitSet()).set(row);
  }
}

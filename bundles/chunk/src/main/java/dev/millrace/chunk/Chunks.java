package dev.millrace.chunk;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Slices, gathers and sorts the rows of a chunk. A chunk with other rows gets a new id. */
public final class Chunks {
  private Chunks() {}

  /** A copy of the rows from {@code from} up to {@code to}. */
  public static Chunk slice(Chunk chunk, int from, int to) {
    ChunkAppender copy = new ChunkAppender(chunk.entity(), chunk.schema());
    copy.append(chunk, from, to);
    return copy.build();
  }

  /** A copy of the listed rows, in that order. */
  public static Chunk gather(Chunk chunk, int[] rows) {
    ChunkAppender copy = new ChunkAppender(chunk.entity(), chunk.schema());
    int start = 0;
    for (int i = 1; i <= rows.length; i++) {
      if (i == rows.length || rows[i] != rows[i - 1] + 1) {
        copy.append(chunk, rows[start], rows[i - 1] + 1);
        start = i;
      }
    }
    return copy.build();
  }

  /** The chunk itself if it is sorted by row id, and otherwise a sorted copy. */
  public static Chunk sortedByRowId(Chunk chunk) {
    return chunk.isSortedByRowId() ? chunk : gather(chunk, rowIdOrder(chunk));
  }

  /** The rows in order of their ids. Rows with one id keep their order. */
  public static int[] rowIdOrder(Chunk chunk) {
    int[] rows = identity(chunk.rowCount());
    if (!chunk.isSortedByRowId()) {
      long[] keys = new long[rows.length];
      for (int half = 1; half >= 0; half--) {
        for (int i = 0; i < rows.length; i++) {
          keys[i] = chunk.rowIds().getHalf(rows[i], half) ^ Long.MIN_VALUE;
        }
        StableSort.sort(keys, rows);
      }
    }
    return rows;
  }

  /** The rows in order of time, and then of row id; null if they stand in that order already. */
  public static int @Nullable [] timeOrder(Chunk chunk, TimeColumn times) {
    if (times.isSorted() && chunk.isSortedByRowId()) {
      return null;
    }
    int[] rows = rowIdOrder(chunk);
    long[] keys = new long[rows.length];
    for (int i = 0; i < rows.length; i++) {
      keys[i] = times.at(rows[i]);
    }
    StableSort.sort(keys, rows);
    return rows;
  }

  /** The end of the longest run of rows from {@code from} that is within both limits. */
  public static int fit(Chunk chunk, int from, int maxRows, long maxBytes) {
    int high = (int) Math.min(chunk.rowCount(), (long) from + Math.max(maxRows, 0));
    if (chunk.bytes(from, high) <= maxBytes) {
      return high;
    }
    int low = from;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (chunk.bytes(from, middle) <= maxBytes) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static int[] identity(int count) {
    int[] rows = new int[count];
    for (int i = 0; i < count; i++) {
      rows[i] = i;
    }
    return rows;
  }

  /** The chunk itself if all its rows are listed, and otherwise a copy of those that are. */
  public static Chunk filter(Chunk chunk, BitSet rows) {
    if (rows.cardinality() == chunk.rowCount()) {
      return chunk;
    }
    ChunkAppender copy = new ChunkAppender(chunk.entity(), chunk.schema());
    for (int from = rows.nextSetBit(0); from >= 0; ) {
      int to = rows.nextClearBit(from);
      copy.append(chunk, from, to);
      from = rows.nextSetBit(to);
    }
    return copy.build();
  }
}

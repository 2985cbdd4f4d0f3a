package dev.millrace.store.index;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.arrow.Footprint;
import org.jspecify.annotations.Nullable;

/**
 * Up to a few thousand rows in order of (key, row id), where the key is a time or the first half of
 * the row id. A slice of one chunk costs nothing but a permutation, and not even that if the chunk
 * is in order. A slice that mixes chunks lists each row's key, chunk and place.
 */
final class RunSlice {
  /** The axis whose keys come from the row ids. Other axes are positions of timelines. */
  static final int ROW_IDS = -1;

  final int size;
  final long firstKey;
  final long lastKey;
  private final int axis;

  /** The least ordinal of its chunks. */
  private final int oldest;

  private final char @Nullable [] rows;
  private final int @Nullable [] ordinals;
  private final long @Nullable [] keys;

  /** All of a sealed chunk, which is the {@code ordinal}th of its track. */
  RunSlice(Chunk chunk, int ordinal, int axis) {
    int[] order = axis == ROW_IDS ? null : Chunks.timeOrder(chunk, chunk.times(axis));
    this.size = chunk.rowCount();
    this.axis = axis;
    this.oldest = ordinal;
    this.rows = order == null ? null : narrowed(order);
    this.ordinals = null;
    this.keys = null;
    this.firstKey = keyOf(chunk, axis, row(0));
    this.lastKey = keyOf(chunk, axis, row(size - 1));
  }

  RunSlice(long[] keys, int[] ordinals, char[] rows) {
    this.size = keys.length;
    this.axis = 0;
    this.oldest = least(ordinals);
    this.rows = rows;
    this.ordinals = ordinals;
    this.keys = keys;
    this.firstKey = keys[0];
    this.lastKey = keys[size - 1];
  }

  private static int least(int[] values) {
    int least = Integer.MAX_VALUE;
    for (int value : values) {
      least = Math.min(least, value);
    }
    return least;
  }

  /**
   * Returns a slice with only the rows of the chunks numbered {@code ordinal} or higher, or null if
   * there are none.
   */
  @Nullable RunSlice from(int ordinal) {
    if (oldest >= ordinal || ordinals == null || keys == null) {
      return oldest >= ordinal ? this : null;
    }
    int count = 0;
    for (int each : ordinals) {
      count += each >= ordinal ? 1 : 0;
    }
    long[] keptKeys = new long[count];
    int[] keptOrdinals = new int[count];
    char[] keptRows = new char[count];
    for (int position = 0, kept = 0; kept < count; position++) {
      keptKeys[kept] = keys[position];
      keptOrdinals[kept] = ordinals[position];
      keptRows[kept] = (char) row(position);
      kept += ordinals[position] >= ordinal ? 1 : 0;
    }
    return count == 0 ? null : new RunSlice(keptKeys, keptOrdinals, keptRows);
  }

  private static char[] narrowed(int[] order) {
    char[] rows = new char[order.length];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = (char) order[i];
    }
    return rows;
  }

  static long keyOf(Chunk chunk, int axis, int row) {
    return axis == ROW_IDS
        ? chunk.rowIds().getHalf(row, 0) ^ Long.MIN_VALUE
        : chunk.times(axis).at(row);
  }

  boolean isInOrder() {
    return rows == null;
  }

  int row(int position) {
    return rows == null ? position : rows[position];
  }

  int ordinal(int position) {
    return ordinals == null ? oldest : ordinals[position];
  }

  Chunk chunk(AppendList<StoredChunk> chunks, int position) {
    return chunks.get(ordinal(position)).chunk();
  }

  long key(AppendList<StoredChunk> chunks, int position) {
    return keys != null ? keys[position] : keyOf(chunk(chunks, position), axis, row(position));
  }

  /** Compares the row at a position with any row, whose key is given. */
  int compare(AppendList<StoredChunk> chunks, int position, long key, Chunk chunk, int row) {
    int order = Long.compare(key(chunks, position), key);
    return order != 0 ? order : chunk(chunks, position).compareRowIds(row(position), chunk, row);
  }

  /** Whether every row here comes before the one at a position of another slice. */
  boolean endsBefore(AppendList<StoredChunk> chunks, RunSlice other, int position) {
    long key = other.key(chunks, position);
    return lastKey != key
        ? lastKey < key
        : compare(chunks, size - 1, key, other.chunk(chunks, position), other.row(position)) < 0;
  }

  /** How many rows have a key of at most {@code limit}. */
  int countAtMost(AppendList<StoredChunk> chunks, long limit) {
    if (limit < firstKey || limit >= lastKey) {
      return limit < firstKey ? 0 : size;
    }
    Chunk only = onlyChunk(chunks);
    // Times tend to be evenly spread, and each step of a bisection would miss the cache. So it
    // begins at a guess, and widens.
    int low =
        (int)
            (((double) limit - (double) firstKey)
                / ((double) lastKey - (double) firstKey)
                * (size - 1));
    int high = Math.min(size - 1, low + 1);
    for (int step = 1; keyAt(only, low) > limit; step *= 4) {
      high = low;
      low = Math.max(0, low - step);
    }
    for (int step = 1; keyAt(only, high) <= limit; step *= 4) {
      low = high;
      high = Math.min(size - 1, high + step);
    }
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (keyAt(only, middle) <= limit) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return high;
  }

  /** Null if it mixes chunks. */
  @Nullable Chunk onlyChunk(AppendList<StoredChunk> chunks) {
    return keys == null ? chunk(chunks, 0) : null;
  }

  /** Takes what {@link #onlyChunk} gives. */
  long keyAt(@Nullable Chunk only, int position) {
    return keys != null ? keys[position] : keyOf(requireNonNull(only), axis, row(position));
  }

  /** Takes what {@link #onlyChunk} gives. The array must not be changed. */
  long[] keys(@Nullable Chunk only) {
    if (keys != null) {
      return keys;
    }
    long[] listed = new long[size];
    for (int position = 0; position < size; position++) {
      listed[position] = keyAt(only, position);
    }
    return listed;
  }

  long heapBytes() {
    return Footprint.object(3, 28)
        + (rows == null ? 0 : Footprint.array(2L * size))
        + (keys == null ? 0 : Footprint.array(8L * size) + Footprint.array(4L * size));
  }
}

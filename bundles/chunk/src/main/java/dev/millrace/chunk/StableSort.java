package dev.millrace.chunk;

/** Sorts rows by a number each. The JDK has no sort of primitives that carries a second array. */
final class StableSort {
  private static final int INSERTION_LIMIT = 48;

  private StableSort() {}

  /** Reorders {@code rows} as sorting {@code keys} would. It leaves the keys scrambled. */
  static void sort(long[] keys, int[] rows) {
    if (keys.length <= INSERTION_LIMIT) {
      insertionSort(keys, rows);
    } else {
      radixSort(keys, rows);
    }
  }

  private static void insertionSort(long[] keys, int[] rows) {
    for (int i = 1; i < keys.length; i++) {
      long key = keys[i];
      int row = rows[i];
      int at = i;
      for (; at > 0 && keys[at - 1] > key; at--) {
        keys[at] = keys[at - 1];
        rows[at] = rows[at - 1];
      }
      keys[at] = key;
      rows[at] = row;
    }
  }

  /** One pass per byte of the keys' spread, which within a chunk is seldom more than five. */
  private static void radixSort(long[] keys, int[] rows) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (long key : keys) {
      min = Math.min(min, key);
      max = Math.max(max, key);
    }
    long[][] keyBuffers = {keys, new long[keys.length]};
    int[][] rowBuffers = {rows, new int[rows.length]};
    int current = 0;
    for (int shift = 0; shift < 64 && (max - min) >>> shift != 0; shift += 8) {
      int next = 1 - current;
      pass(
          keyBuffers[current], rowBuffers[current], keyBuffers[next], rowBuffers[next], min, shift);
      current = next;
    }
    System.arraycopy(rowBuffers[current], 0, rows, 0, rows.length);
  }

  private static void pass(
      long[] keys, int[] rows, long[] toKeys, int[] toRows, long min, int shift) {
    int[] starts = new int[257];
    for (long key : keys) {
      starts[1 + ((int) ((key - min) >>> shift) & 0xFF)]++;
    }
    for (int digit = 1; digit < 256; digit++) {
      starts[digit] += starts[digit - 1];
    }
    for (int i = 0; i < keys.length; i++) {
      int at = starts[(int) ((keys[i] - min) >>> shift) & 0xFF]++;
      toKeys[at] = keys[i];
      toRows[at] = rows[i];
    }
  }
}

package dev.millrace.store.index;

import java.util.Arrays;

/** Merges two runs. Slices that overlap nothing are passed on whole, and cost nothing per row. */
final class RunMerger {
  private static final int SLICE_ROWS = 4096;

  private final AppendList<StoredChunk> chunks;
  private final long[] keys;
  private final int[] ordinals;
  private final char[] rows;
  private int count;
  private SortedRun merged = SortedRun.EMPTY;

  private RunMerger(AppendList<StoredChunk> chunks, int capacity) {
    this.chunks = chunks;
    keys = new long[capacity];
    ordinals = new int[capacity];
    rows = new char[capacity];
  }

  static SortedRun merge(AppendList<StoredChunk> chunks, SortedRun first, SortedRun second) {
    RunMerger merger =
        new RunMerger(chunks, (int) Math.min(SLICE_ROWS, first.rows() + second.rows()));
    RunCursor a = new RunCursor(chunks, first, Long.MIN_VALUE);
    RunCursor b = new RunCursor(chunks, second, Long.MIN_VALUE);
    while (!a.isDone() || !b.isDone()) {
      merger.step(a, b);
    }
    merger.flush();
    return merger.merged;
  }

  private void step(RunCursor a, RunCursor b) {
    boolean fromA =
        b.isDone()
            || (!a.isDone()
                && (a.key != b.key
                    ? a.key < b.key
                    : a.chunk().compareRowIds(a.row(), b.chunk(), b.row()) < 0));
    RunCursor next = fromA ? a : b;
    RunCursor other = fromA ? b : a;
    if (next.position == 0
        && (other.isDone() || next.slice.endsBefore(chunks, other.slice, other.position))) {
      flush();
      merged = merged.plus(next.slice);
      next.skip(next.slice.size);
      return;
    }
    keys[count] = next.key;
    ordinals[count] = next.slice.ordinal(next.position);
    rows[count++] = (char) next.row();
    next.skip(1);
    if (a.position > 0 && b.position > 0 && !a.isDone() && !b.isDone()) {
      interleave(a, b);
    }
    if (count == keys.length) {
      flush();
    }
  }

  /**
   * Takes rows from the middle of two slices, until either ends or two keys are equal. Shuffled
   * data spends its time here.
   */
  private void interleave(RunCursor a, RunCursor b) {
    long[] left = a.keys();
    long[] right = b.keys();
    int i = a.position;
    int j = b.position;
    int filled = count;
    for (;
        filled < keys.length && i < left.length && j < right.length && left[i] != right[j];
        filled++) {
      boolean fromLeft = left[i] < right[j];
      RunSlice slice = fromLeft ? a.slice : b.slice;
      int position = fromLeft ? i : j;
      keys[filled] = fromLeft ? left[i] : right[j];
      ordinals[filled] = slice.ordinal(position);
      rows[filled] = (char) slice.row(position);
      i += fromLeft ? 1 : 0;
      j += fromLeft ? 0 : 1;
    }
    count = filled;
    a.skip(i - a.position);
    b.skip(j - b.position);
  }

  private void flush() {
    if (count > 0) {
      merged =
          merged.plus(
              new RunSlice(
                  Arrays.copyOf(keys, count),
                  Arrays.copyOf(ordinals, count),
                  Arrays.copyOf(rows, count)));
      count = 0;
    }
  }
}

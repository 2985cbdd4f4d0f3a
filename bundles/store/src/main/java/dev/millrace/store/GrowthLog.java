package dev.millrace.store;

import java.util.Arrays;

/**
 * Records how many bytes of history each stretch of commits added. The number of stretches is
 * fixed, so neighbours are merged as the log fills.
 */
final class GrowthLog {
  private static final int CAPACITY = 256;

  /** The last commit of each stretch, and the growth within it. */
  private final long[] commits = new long[CAPACITY];

  private final long[] bytes = new long[CAPACITY];
  private int size;
  private long grain;

  void add(long commit, long grown) {
    if (size == CAPACITY) {
      coarsen();
    }
    append(commit, grown);
  }

  private void append(long commit, long grown) {
    boolean joins = size > 0 && bytes[size - 1] + grown <= grain;
    size += joins ? 0 : 1;
    commits[size - 1] = commit;
    bytes[size - 1] = grown + (joins ? bytes[size - 1] : 0);
  }

  /** Any two neighbours then hold more than the grain, so at most half the stretches are left. */
  private void coarsen() {
    grain = total(0) / (CAPACITY / 4) + 1;
    size = 0;
    for (int i = 0; i < CAPACITY; i++) {
      append(commits[i], bytes[i]);
    }
  }

  private long total(int from) {
    return Arrays.stream(bytes, from, size).sum();
  }

  /**
   * Removes about the oldest {@code 1 / parts} of the growth since the commit {@code from}, and
   * returns the commit at which that part ends.
   */
  long takeOldest(long from, int parts) {
    int taken = 0;
    while (taken < size && commits[taken] < from) {
      taken++;
    }
    long end = from;
    for (long wanted = total(taken) / parts; wanted > 0; wanted -= bytes[taken++]) {
      end = commits[taken];
    }
    size -= taken;
    System.arraycopy(commits, taken, commits, 0, size);
    System.arraycopy(bytes, taken, bytes, 0, size);
    grain = Math.min(grain, total(0) / (CAPACITY / 4));
    return end;
  }
}

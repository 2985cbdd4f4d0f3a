package dev.millrace.api.ingest;

import java.util.Arrays;

/**
 * An immutable histogram of durations. Each of its ranges (buckets) ends at most about 6% above its
 * start.
 */
public final class Latencies {
  private static final int FRACTION_BITS = 4;

  /** The number of ranges. */
  public static final int RANGES = 64 << FRACTION_BITS;

  public static final Latencies NONE = new Latencies(new long[RANGES]);

  private final long[] counts;

  /** Takes a count for each range, as {@link #rangeOf} numbers them. */
  public Latencies(long[] counts) {
    this.counts = Arrays.copyOf(counts, RANGES);
  }

  /** Returns the number of the range that a duration falls into. */
  public static int rangeOf(long nanos) {
    long value = Math.max(nanos, 1 << FRACTION_BITS);
    int shift = 63 - Long.numberOfLeadingZeros(value) - FRACTION_BITS;
    return (shift << FRACTION_BITS) + (int) (value >>> shift);
  }

  /**
   * Returns this histogram plus the durations that were counted between two readings of another
   * one, which is {@code this + after - before}.
   */
  public Latencies plus(Latencies before, Latencies after) {
    long[] sum = new long[RANGES];
    Arrays.setAll(sum, range -> counts[range] + after.counts[range] - before.counts[range]);
    return new Latencies(sum);
  }

  /**
   * Returns the duration that this percentage of all durations do not exceed, rounded up to the end
   * of its range. Returns 0 if the histogram is empty.
   */
  public long percentileNanos(double percent) {
    long left = (long) Math.ceil((double) Arrays.stream(counts).sum() * percent / 100);
    int range = -1;
    while (left > 0 && range < RANGES - 1) {
      left -= counts[++range];
    }
    int shift = (range >> FRACTION_BITS) - 1;
    return range < 0 ? 0 : (range - ((long) shift << FRACTION_BITS) + 1) << shift;
  }
}

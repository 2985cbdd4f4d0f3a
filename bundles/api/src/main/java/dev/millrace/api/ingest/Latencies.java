package dev.millrace.api.ingest;

import java.util.Arrays;

/** How many times fell into each of a series of ranges, 6% wide. It is immutable. */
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

  public static int rangeOf(long nanos) {
    long value = Math.max(nanos, 1 << FRACTION_BITS);
    int shift = 63 - Long.numberOfLeadingZeros(value) - FRACTION_BITS;
    return (shift << FRACTION_BITS) + (int) (value >>> shift);
  }

  /** With all that came between two other readings added. */
  public Latencies plus(Latencies before, Latencies after) {
    long[] sum = new long[RANGES];
    Arrays.setAll(sum, range -> counts[range] + after.counts[range] - before.counts[range]);
    return new Latencies(sum);
  }

  /** The end of the range up to which this share of the times fall; 0 if there are none. */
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

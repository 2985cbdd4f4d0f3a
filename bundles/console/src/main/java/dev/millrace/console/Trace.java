package dev.millrace.console;

import dev.millrace.chunk.TimeRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One series, reduced to what a plot can show. For each pixel's span of time, it keeps the first,
 * the least, the greatest and the last value, and a NaN if there is one. Each value keeps its own
 * time, so every point of the result was really logged.
 */
final class Trace {
  private static final int FIRST = 0;
  private static final int LEAST = 1;
  private static final int GREATEST = 2;
  private static final int LAST = 3;
  private static final int GAP = 4;
  private static final int KINDS = 5;

  private final long start;
  private final long width;
  private final long[] times = new long[Axis.BUCKETS * KINDS];
  private final double[] values = new double[Axis.BUCKETS * KINDS];
  private final boolean[] filled = new boolean[Axis.BUCKETS];
  private final boolean[] broken = new boolean[Axis.BUCKETS];
  private long count;
  private long gaps;

  // The bucket of the last value, since the next is usually in it too.
  private int bucket;
  private long bucketStart;

  Trace(TimeRange range) {
    start = range.min();
    bucketStart = start;
    width = Long.divideUnsigned(range.max() - start, Axis.BUCKETS) + 1;
  }

  /** The time must be within the range. */
  void add(long time, double value) {
    if (time < bucketStart || Long.compareUnsigned(time - bucketStart, width) >= 0) {
      bucket = (int) Long.divideUnsigned(time - start, width);
      bucketStart = start + bucket * width;
    }
    int at = bucket * KINDS;
    if (Double.isNaN(value)) {
      gaps++;
      broken[bucket] = true;
      set(at + GAP, time, value);
      return;
    }
    count++;
    boolean fresh = !filled[bucket];
    filled[bucket] = true;
    if (fresh || time < times[at + FIRST]) {
      set(at + FIRST, time, value);
    }
    if (fresh || value < values[at + LEAST]) {
      set(at + LEAST, time, value);
    }
    if (fresh || value > values[at + GREATEST]) {
      set(at + GREATEST, time, value);
    }
    if (fresh || time >= times[at + LAST]) {
      set(at + LAST, time, value);
    }
  }

  /**
   * Adds the first {@code rows} values, which must be sorted by time and within the range. This is
   * far faster than adding them one by one.
   */
  void addSorted(long[] rowTimes, double[] rowValues, int rows) {
    for (int from = 0, to; from < rows; from = to) {
      add(rowTimes[from], rowValues[from]);
      to = from + 1;
      while (to < rows && Long.compareUnsigned(rowTimes[to] - bucketStart, width) < 0) {
        to++;
      }
      addWithinBucket(rowTimes, rowValues, from + 1, to);
    }
  }

  /**
   * Adds rows of one bucket. The row before {@code from} must be in that bucket too, and must have
   * been added.
   */
  private void addWithinBucket(long[] rowTimes, double[] rowValues, int from, int to) {
    int least = from;
    int greatest = from;
    boolean plain = to - from > KINDS && !Double.isNaN(rowValues[from - 1]);
    for (int row = from; plain && row < to; row++) {
      double value = rowValues[row];
      least = value < rowValues[least] ? row : least;
      greatest = value > rowValues[greatest] ? row : greatest;
      plain = !Double.isNaN(value);
    }
    if (plain) {
      add(rowTimes[least], rowValues[least]);
      add(rowTimes[greatest], rowValues[greatest]);
      add(rowTimes[to - 1], rowValues[to - 1]);
      count += to - from - 3;
    }
    for (int row = from; !plain && row < to; row++) {
      add(rowTimes[row], rowValues[row]);
    }
  }

  /** Takes in what another trace of the same range has. */
  void addAll(Trace other) {
    long allValues = count + other.count;
    long allGaps = gaps + other.gaps;
    IntStream.range(0, Axis.BUCKETS)
        .flatMap(other::placesIn)
        .forEach(place -> add(other.times[place], other.values[place]));
    count = allValues;
    gaps = allGaps;
  }

  private IntStream placesIn(int index) {
    return IntStream.range(
        index * KINDS + (filled[index] ? FIRST : GAP),
        index * KINDS + (broken[index] ? KINDS : GAP));
  }

  private void set(int place, long time, double value) {
    times[place] = time;
    values[place] = value;
  }

  /** The points to draw. The line's minimum and maximum are NaN if it has no other values. */
  ScalarsView.Line toLine(String name) {
    List<String> keptTimes = new ArrayList<>();
    List<Double> keptValues = new ArrayList<>();
    for (int i = 0; i < Axis.BUCKETS; i++) {
      int previous = -1;
      for (int place :
          placesIn(i).boxed().sorted(Comparator.comparingLong(one -> times[one])).toList()) {
        if (previous < 0
            || times[place] != times[previous]
            || Double.compare(values[place], values[previous]) != 0) {
          keptTimes.add(Long.toString(times[place]));
          keptValues.add(values[place]);
        }
        previous = place;
      }
    }
    DoubleSummaryStatistics all =
        keptValues.stream()
            .mapToDouble(value -> value)
            .filter(value -> !Double.isNaN(value))
            .summaryStatistics();
    return new ScalarsView.Line(
        name,
        count,
        count == 0 ? Double.NaN : all.getMin(),
        count == 0 ? Double.NaN : all.getMax(),
        gaps,
        keptTimes,
        keptValues);
  }
}

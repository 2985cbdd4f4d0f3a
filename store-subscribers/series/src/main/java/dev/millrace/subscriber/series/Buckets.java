package dev.millrace.subscriber.series;

import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts, and perhaps the extremes of values, in equal spans of time. When the times need more
 * buckets than it may have, they are merged into wider ones. Widths go 1, 5, 10, 50 and so on, and
 * buckets start at multiples of their width, so that edges are round and each width nests in the
 * next.
 */
public final class Buckets {
  private static final long MAX_WIDTH = 5_000_000_000_000_000_000L;

  private final boolean withValues;
  private final int minCapacity;
  private final int maxCapacity;
  private long width = 1;

  /** The number of the bucket at index 0: its start divided by the width. */
  private long origin;

  private long[] counts = {};

  /** For each bucket: the least value, the greatest, and the sum. */
  private double[] values = {};

  /** No time that is counted lies outside these. */
  private long minTime = Long.MAX_VALUE;

  private long maxTime = Long.MIN_VALUE;
  private long total;

  // The indexes of the buckets that were ever used, and the times that the last one used holds.
  private int first;
  private int last = -1;
  private int recent;
  private long recentMin = 1;
  private long recentMax;

  private Buckets(boolean withValues, int minCapacity, int maxCapacity) {
    this.withValues = withValues;
    this.minCapacity = minCapacity;
    this.maxCapacity = maxCapacity;
  }

  /** For following a series: it may have a bucket for every 64 events, within bounds. */
  public static Buckets growing(boolean withValues) {
    return new Buckets(withValues, 4, 4096);
  }

  /** For counts alone, in at most so many buckets. */
  public static Buckets counting(int capacity) {
    return growing(false).blank(capacity);
  }

  /** An empty one of the same kind, with at most so many buckets, and at least four. */
  Buckets blank(int capacity) {
    return new Buckets(withValues, Math.max(capacity, 4), Math.max(capacity, 4));
  }

  /** Counts a time; with a negative count, one that was counted before. Extremes do not go back. */
  public void add(long time, long count) {
    int index = indexOf(time);
    counts[index] += count;
    total += count;
  }

  /** Counts a chunk's times, or with a sign of -1 takes them back. */
  public void addAll(TimeColumn times, int rows, int sign) {
    for (int row = 0; row < rows; ) {
      int end = endOfBucket(times, row, rows);
      counts[recent] += (long) sign * (end - row);
      row = end;
    }
    total += (long) sign * rows;
    if (sign < 0) {
      trim();
    }
  }

  /** The row up to which the times from {@code from} on stay in one bucket. */
  public int endOfBucket(TimeColumn times, int from, int rows) {
    if (from == 0) {
      // Both ends at once, or the buckets would widen step by step.
      indexOf(times.min());
      indexOf(times.max());
      if (times.min() >= recentMin) {
        return rows;
      }
    }
    indexOf(times.at(from));
    int end = from + 1;
    while (end < rows && times.at(end) >= recentMin && times.at(end) <= recentMax) {
      end++;
    }
    return end;
  }

  public void add(long time, long count, double min, double max, double sum) {
    add(time, count);
    if (withValues) {
      merge(values, recent, counts[recent] == count, min, max, sum);
    }
  }

  private static void merge(
      double[] into, int index, boolean alone, double min, double max, double sum) {
    into[3 * index] = alone ? min : Math.min(min, into[3 * index]);
    into[3 * index + 1] = alone ? max : Math.max(max, into[3 * index + 1]);
    into[3 * index + 2] = alone ? sum : sum + into[3 * index + 2];
  }

  /**
   * Gives up the empty buckets at both ends, so that a window that slides along needs no wider
   * ones.
   */
  public void trim() {
    while (first <= last && counts[first] == 0) {
      first++;
    }
    while (first <= last && counts[last] == 0) {
      last--;
    }
    minTime = first > last ? Long.MAX_VALUE : Math.max(minTime, span(0).min());
    maxTime = first > last ? Long.MIN_VALUE : Math.min(maxTime, span(size() - 1).max());
    recentMin = 1;
    recentMax = 0;
  }

  /** Empties the buckets that a range touches, and has them filled again. */
  public void readAgain(TimeRange range, BiConsumer<TimeRange, Buckets> scan) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < size(); i++) {
      if (count(i) > 0 && span(i).overlaps(range)) {
        min = Math.min(min, span(i).min());
        max = span(i).max();
        total -= count(i);
        counts[first + i] = 0;
      }
    }
    if (min <= max) {
      scan.accept(new TimeRange(min, max), this);
    }
  }

  private int indexOf(long time) {
    minTime = Math.min(minTime, time);
    maxTime = Math.max(maxTime, time);
    if (time < recentMin || time > recentMax) {
      long number = Math.floorDiv(time, width);
      if (last < first || number < origin + first || number > origin + last) {
        makeRoom(time);
        number = Math.floorDiv(time, width);
      }
      recent = (int) (number - origin);
      recentMin = start(number);
      recentMax = end(number);
    }
    return recent;
  }

  private void makeRoom(long time) {
    long capacity = Math.max(minCapacity, Math.min(maxCapacity, total / 64));
    boolean empty = last < first;
    long min = empty ? time : Math.min(time, start(origin + first));
    long max = empty ? time : Math.max(time, start(origin + last));
    long wider = width;
    while (wider < MAX_WIDTH
        && Long.compareUnsigned(Math.floorDiv(max, wider) - Math.floorDiv(min, wider), capacity)
            >= 0) {

      wider *= isPowerOfTen(wider) ? 5 : 2;
    }
    long low = Math.floorDiv(min, wider);
    int used = (int) (Math.floorDiv(max, wider) - low) + 1;
    if (empty || wider != width || low < origin || low - origin + used > counts.length) {
      // The spare room goes on the side that is growing.
      int spare = used / 2 + 1;
      regroup(
          wider,
          time == min && !empty && low > Long.MIN_VALUE + spare ? low - spare : low,
          used + spare);
    }
    first = (int) (low - origin);
    last = first + used - 1;
  }

  private static boolean isPowerOfTen(long width) {
    return width == 1 || (width >= 10 && isPowerOfTen(width / 10));
  }

  private void regroup(long newWidth, long newOrigin, int size) {
    long[] newCounts = new long[size];
    double[] newValues = new double[withValues ? 3 * size : 0];
    for (int i = first; i <= last; i++) {
      int to = (int) (Math.floorDiv(origin + i, newWidth / width) - newOrigin);
      if (withValues && counts[i] > 0) {
        merge(
            newValues, to, newCounts[to] == 0, values[3 * i], values[3 * i + 1], values[3 * i + 2]);
      }
      newCounts[to] += counts[i];
    }
    width = newWidth;
    origin = newOrigin;
    counts = newCounts;
    values = newValues;
  }

  /** The outermost buckets reach beyond what a long holds, and are cut off there. */
  private long start(long number) {
    return number < Long.MIN_VALUE / width ? Long.MIN_VALUE : number * width;
  }

  private long end(long number) {
    return number >= Long.MAX_VALUE / width ? Long.MAX_VALUE : (number + 1) * width - 1;
  }

  public long total() {
    return total;
  }

  /** A range that has all its times. It must not be empty. */
  public TimeRange extent() {
    return new TimeRange(minTime, maxTime);
  }

  /** Of all its values. */
  public Statistics statistics() {
    double[] all = new double[3];
    for (int i = first; i <= last; i++) {
      if (counts[i] > 0) {
        merge(all, 0, i == first, values[3 * i], values[3 * i + 1], values[3 * i + 2]);
      }
    }
    return new Statistics(all[0], all[1], all[2] / (double) total);
  }

  /** With both infinities, the mean is NaN. */
  public record Statistics(double min, double max, double mean) {}

  public long width() {
    return width;
  }

  public int size() {
    return last - first + 1;
  }

  public TimeRange span(int bucket) {
    return new TimeRange(start(origin + first + bucket), end(origin + first + bucket));
  }

  public long count(int bucket) {
    return counts[first + bucket];
  }

  /** Null for a bucket that is empty, or if there are no values. */
  public @Nullable Double min(int bucket) {
    return withValues && count(bucket) > 0 ? values[3 * (first + bucket)] : null;
  }

  public @Nullable Double max(int bucket) {
    return withValues && count(bucket) > 0 ? values[3 * (first + bucket) + 1] : null;
  }

  /**
   * The same series within a range, in the narrowest buckets of which it takes at most {@code
   * capacity}. Where these buckets are too coarse to tell, the data is read again.
   *
   * @param scan adds the series' events within a range to the buckets that it is given
   */
  public Buckets zoom(TimeRange range, int capacity, BiConsumer<TimeRange, Buckets> scan) {
    Buckets view = blank(capacity);
    view.width = width;
    for (int i = 0; i < size(); i++) {
      TimeRange span = span(i);
      if (count(i) > 0 && range.contains(span.min()) && range.contains(span.max())) {
        view.add(
            span.min(),
            count(i),
            Objects.requireNonNullElse(min(i), 0.0),
            Objects.requireNonNullElse(max(i), 0.0),
            0);
      } else if (count(i) > 0 && span.overlaps(range)) {
        scan.accept(
            new TimeRange(Math.max(span.min(), range.min()), Math.min(span.max(), range.max())),
            view);
      }
    }
    // Narrower buckets would be at least twice as many, less one at each end.
    if (view.width == width && width > 1 && 2 * view.size() - 2 <= view.maxCapacity) {
      view = blank(capacity);
      scan.accept(range, view);
    }
    return view;
  }
}

package dev.millrace.subscriber.series;

import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts events in buckets of equal length in time, and can also keep the minimum, maximum and sum
 * of their values.
 *
 * <p>When the times need too many buckets, neighbours are merged into wider ones. Widths go 1, 5,
 * 10, 50 and so on, and each bucket starts at a multiple of its width. The edges are therefore
 * round numbers, and each bucket lies wholly within one of the next width.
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

  // first and last are the indexes of the outermost buckets in use. recent is the bucket that was
  // used last, and recentMin and recentMax are its times.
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

  /**
   * Creates buckets that follow a growing series. There is up to one for every 64 events, but the
   * limit is at least 4 and at most 4,096.
   */
  public static Buckets growing(boolean withValues) {
    return new Buckets(withValues, 4, 4096);
  }

  /** Creates at most {@code capacity} buckets, which keep counts but no values. */
  public static Buckets counting(int capacity) {
    return growing(false).blank(capacity);
  }

  /** Creates empty buckets of the same kind. The capacity is raised to four if it is less. */
  Buckets blank(int capacity) {
    return new Buckets(withValues, Math.max(capacity, 4), Math.max(capacity, 4));
  }

  /**
   * Counts events at a time. A negative count removes earlier events, but leaves the minimum and
   * maximum as they are.
   */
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
   * Drops the empty buckets at both ends, so that a series whose old rows are deleted does not need
   * ever wider buckets.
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

  /** A range that contains every counted time. Call this only if there is one. */
  public TimeRange extent() {
    return new TimeRange(minTime, maxTime);
  }

  /** The minimum, maximum and mean over all buckets. */
  public Statistics statistics() {
    double[] all = new double[3];
    for (int i = first; i <= last; i++) {
      if (counts[i] > 0) {
        merge(all, 0, i == first, values[3 * i], values[3 * i + 1], values[3 * i + 2]);
      }
    }
    return new Statistics(all[0], all[1], all[2] / (double) total);
  }

  /** The mean is NaN if the values include both infinities. */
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
   * Returns the part of the series within a range, in at most {@code capacity} buckets that are as
   * narrow as possible. Where the present buckets are too wide for that, the rows are read again.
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

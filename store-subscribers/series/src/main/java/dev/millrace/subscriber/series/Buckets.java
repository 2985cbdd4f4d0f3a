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
  private double[] extremes = {};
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

  public void add(long time, long count, double min, double max) {
    add(time, count);
    if (withValues) {
      boolean alone = counts[recent] == count;
      extremes[2 * recent] = alone ? min : Math.min(min, extremes[2 * recent]);
      extremes[2 * recent + 1] = alone ? max : Math.max(max, extremes[2 * recent + 1]);
    }
  }

  private int indexOf(long time) {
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
    double[] newExtremes = new double[withValues ? 2 * size : 0];
    for (int i = first; i <= last; i++) {
      int to = (int) (Math.floorDiv(origin + i, newWidth / width) - newOrigin);
      if (withValues && counts[i] > 0) {
        boolean alone = newCounts[to] == 0;
        newExtremes[2 * to] =
            alone ? extremes[2 * i] : Math.min(extremes[2 * i], newExtremes[2 * to]);
        newExtremes[2 * to + 1] =
            alone ? extremes[2 * i + 1] : Math.max(extremes[2 * i + 1], newExtremes[2 * to + 1]);
      }
      newCounts[to] += counts[i];
    }
    width = newWidth;
    origin = newOrigin;
    counts = newCounts;
    extremes = newExtremes;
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
    return withValues && count(bucket) > 0 ? extremes[2 * (first + bucket)] : null;
  }

  public @Nullable Double max(int bucket) {
    return withValues && count(bucket) > 0 ? extremes[2 * (first + bucket) + 1] : null;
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
            Objects.requireNonNullElse(max(i), 0.0));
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

package dev.millrace.subscriber.histogram;

import dev.millrace.chunk.TimeRange;
import dev.millrace.subscriber.series.Buckets;
import dev.millrace.subscriber.series.SeriesKey;
import java.util.List;
import java.util.Map;

/**
 * Adds up the histograms of many series in bounded time. If a series' bucket overlaps several
 * buckets of the sum, its rows are read from the store again. If that would be too many rows in
 * all, such counts are spread evenly instead, and the sum is not {@link #exact}.
 */
final class Sum {
  /** The most rows that one sum may read from the store. */
  private static final long MAX_READING = 2_000_000;

  /** Finding a series in the store takes about as long as reading so many rows. */
  private static final long ROWS_PER_SEARCH = 100;

  /** Counts a series' rows within a range. */
  interface Reader {
    void count(SeriesKey key, TimeRange range, Buckets target);
  }

  final Buckets view;
  final boolean exact;
  private final TimeRange range;

  Sum(List<Map.Entry<SeriesKey, Buckets>> all, TimeRange wanted, int capacity, Reader reader) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (Map.Entry<SeriesKey, Buckets> series : all) {
      min = Math.min(min, series.getValue().extent().min());
      max = Math.max(max, series.getValue().extent().max());
    }
    min = Math.max(min, wanted.min());
    max = Math.min(max, wanted.max());
    range = new TimeRange(min, max);
    view = Buckets.counting(capacity);
    if (min > max) {
      exact = true;
      return;
    }
    view.add(min, 0);
    view.add(max, 0);
    long reading = 0;
    for (int i = 0; i < all.size() && reading <= MAX_READING; i++) {
      reading += rowsToRead(all.get(i).getValue());
    }
    exact = reading <= MAX_READING;
    all.forEach(series -> add(series.getKey(), series.getValue(), reader));
    view.trim();
  }

  /** The times that a bucket's rows may have. */
  private static TimeRange span(Buckets series, int bucket) {
    return common(series.span(bucket), series.extent());
  }

  private static TimeRange common(TimeRange a, TimeRange b) {
    return new TimeRange(Math.max(a.min(), b.min()), Math.min(a.max(), b.max()));
  }

  private boolean fitsInOne(TimeRange span) {
    return range.contains(span.min())
        && range.contains(span.max())
        && Math.floorDiv(span.min(), view.width()) == Math.floorDiv(span.max(), view.width());
  }

  private long rowsToRead(Buckets series) {
    long rows = 0;
    for (int i = 0; i < series.size(); i++) {
      TimeRange span = span(series, i);
      rows +=
          series.count(i) > 0 && span.overlaps(range) && !fitsInOne(span)
              ? series.count(i) + ROWS_PER_SEARCH
              : 0;
    }
    return rows;
  }

  private void add(SeriesKey key, Buckets series, Reader reader) {
    for (int i = 0; i < series.size(); i++) {
      TimeRange span = span(series, i);
      if (series.count(i) == 0 || !span.overlaps(range)) {
        continue;
      }
      if (fitsInOne(span)) {
        view.add(span.min(), series.count(i));
      } else if (exact) {
        reader.count(key, common(span, range), view);
      } else {
        spread(span, series.count(i), key.hashCode());
      }
    }
  }

  /**
   * Spreads a count evenly over a span. The phase differs between series, so that many short ones
   * do not all round to the same few times.
   */
  private void spread(TimeRange span, long count, int phase) {
    TimeRange part = common(span, range);
    double length = (double) part.max() - (double) part.min() + 1;
    double offset = ((phase * 0x9E3779B9) >>> 8) / (double) (1 << 24);
    long rows =
        (long) ((double) count * length / ((double) span.max() - (double) span.min() + 1) + offset);
    long steps = Math.min(rows, (long) (2 * length / (double) view.width()) + 1);
    long shift = steps == 0 ? 0 : Math.floorMod((phase * 0x85EBCA6B) >>> 12, steps);
    for (long step = 0; step < steps; step++) {
      long time = part.min() + (long) (length * ((double) step + offset) / (double) steps);
      view.add(
          Math.max(part.min(), Math.min(time, part.max())),
          (rows * (step + 1) + shift) / steps - (rows * step + shift) / steps);
    }
  }
}

package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.error.MalformedDataException;

/**
 * A chunk's times on one timeline. The bounds and the order are computed from the values, and never
 * taken from a sender's metadata.
 */
public final class TimeColumn {
  private final Column values;
  private final long min;
  private final long max;
  private final boolean sorted;

  TimeColumn(Column values, long min, long max, boolean sorted) {
    this.values = values;
    this.min = min;
    this.max = max;
    this.sorted = sorted;
  }

  static TimeColumn scan(Timeline timeline, Column values) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    boolean sorted = true;
    for (int row = 0; row < values.length(); row++) {
      long time = values.getLong(row);
      sorted &= time >= max;
      min = Math.min(min, time);
      max = Math.max(max, time);
    }
    if (values.nullCount() > 0 || min == Long.MIN_VALUE) {
      String fault = values.nullCount() > 0 ? "a null time" : "the reserved time -2^63";
      throw new MalformedDataException("timeline '" + timeline.name() + "' has " + fault);
    }
    return new TimeColumn(values, min, max, sorted);
  }

  public long at(int row) {
    return values.getLong(row);
  }

  public long min() {
    return min;
  }

  public long max() {
    return max;
  }

  public TimeRange range() {
    return new TimeRange(min, max);
  }

  /** Whether the times never fall from one row to the next. */
  public boolean isSorted() {
    return sorted;
  }

  public Column values() {
    return values;
  }

  /**
   * Counts the consecutive rows after {@code row} whose times strictly rise and stay below {@code
   * before}. Counts at most {@code most} rows, which must exist.
   */
  public int risingAfter(int row, int most, long before) {
    int count = 0;
    for (long last = at(row); count < most; count++) {
      long next = at(row + count + 1);
      if (next <= last || next >= before) {
        break;
      }
      last = next;
    }
    return count;
  }
}

package dev.millrace.chunk;

/** The times from {@code min} to {@code max}, both included. Empty if {@code min > max}. */
public record TimeRange(long min, long max) {
  public static final TimeRange ALL = new TimeRange(Long.MIN_VALUE, Long.MAX_VALUE);

  public static TimeRange at(long time) {
    return new TimeRange(time, time);
  }

  public boolean contains(long time) {
    return min <= time && time <= max;
  }

  public boolean overlaps(TimeRange other) {
    return Math.max(min, other.min) <= Math.min(max, other.max);
  }

  /** The smallest range that holds both. */
  public TimeRange span(TimeRange other) {
    return new TimeRange(Math.min(min, other.min), Math.max(max, other.max));
  }
}

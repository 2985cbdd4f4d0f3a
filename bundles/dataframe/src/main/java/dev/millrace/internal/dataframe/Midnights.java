package dev.millrace.internal.dataframe;

import dev.millrace.chunk.error.MalformedDataException;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a time of day has passed midnight, after which its rows would sort before the
 * earlier ones.
 */
final class Midnights implements Clock {
  private final @Nullable String advice;
  private long previous;
  private long passed;

  /**
   * If advice is given, passing midnight is an error that quotes the advice. If it is null, the
   * times count on beyond 24 hours.
   */
  Midnights(@Nullable String advice) {
    this.advice = advice;
  }

  @Override
  public long adjust(long time, long row) {
    if (previous - time > TimeValues.DAY / 2) {
      if (advice != null) {
        throw new MalformedDataException(
            "row " + row + ": the time of day jumps back, as it does at midnight; " + advice);
      }
      passed += TimeValues.DAY;
    }
    previous = time;
    return Math.addExact(time, passed);
  }
}

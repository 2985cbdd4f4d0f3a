package dev.millrace.internal.query;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.internal.hub.Span;
import dev.millrace.query.QueryException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the times that users write for one timeline. Each method throws a {@link QueryException}
 * for one that does not suit it.
 */
public final class TimeReader {
  private final Timeline timeline;
  private final @Nullable ChunkSource recording;

  /** Without a recording, no time can count from its start. */
  public TimeReader(Timeline timeline, @Nullable ChunkSource recording) {
    this.timeline = timeline;
    this.recording = recording;
  }

  /** A time that begins with + counts from the recording's first time on the timeline. */
  public long time(String text) {
    if (!text.strip().startsWith("+")) {
      return parse(timeline.type(), text);
    }
    if (recording == null) {
      throw new QueryException(
          "'"
              + text
              + "' counts from a recording's start, which cannot be done here; give the time itself");
    }
    long start =
        recording.ranges().entrySet().stream()
            .filter(range -> range.getKey().name().equals(timeline.name()))
            .mapToLong(range -> range.getValue().min())
            .min()
            .orElse(0);
    return plus(start, length(text));
  }

  /** A number of steps, or of nanoseconds. */
  long length(String text) {
    long length =
        parse(timeline.type() == TimeType.SEQUENCE ? TimeType.SEQUENCE : TimeType.DURATION, text);
    if (length < 0) {
      throw new QueryException("'" + text + "' is a length of time, and cannot be negative");
    }
    return length;
  }

  private long parse(TimeType type, String text) {
    try {
      return TimeText.parse(type, text);
    } catch (MalformedDataException e) {
      throw new QueryException("timeline '" + timeline.name() + "': " + e.getMessage());
    }
  }

  /** A missing end is open. */
  public TimeRange range(Span span) {
    String around = span.around();
    String window = span.window();
    if (around != null && window != null && span.from() == null && span.to() == null) {
      long half = length(window) / 2;
      return new TimeRange(plus(time(around), -half), plus(time(around), half));
    } else if (around != null || window != null) {
      throw new QueryException(
          "‹around› and ‹window› go together, and with neither ‹from› nor ‹to›");
    }
    TimeRange range =
        new TimeRange(
            span.from() == null ? Long.MIN_VALUE : time(span.from()),
            span.to() == null ? Long.MAX_VALUE : time(span.to()));
    if (range.min() > range.max()) {
      throw new QueryException("‹from› " + span.from() + " is after ‹to› " + span.to());
    }
    return range;
  }

  private static long plus(long time, long step) {
    long sum = time + step;
    return step > 0 && sum < time ? Long.MAX_VALUE : step < 0 && sum > time ? Long.MIN_VALUE : sum;
  }
}

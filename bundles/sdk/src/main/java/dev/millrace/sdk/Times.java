package dev.millrace.sdk;

import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.TypeKind;
import java.math.BigInteger;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The times of the rows for {@link Recording#sendColumns}: one value per row, on each of one or
 * more timelines. It is immutable.
 */
public final class Times {
  final SortedMap<Timeline, Column> columns;

  private Times(SortedMap<Timeline, Column> columns) {
    this.columns = columns;
  }

  /** Times on a timeline that counts steps, such as frames. */
  public static Times sequence(String timeline, long... values) {
    return of(TimeContext.named(timeline, TimeType.SEQUENCE), values);
  }

  /** Times on a timeline that measures nanoseconds since some start. */
  public static Times durationNanos(String timeline, long... nanos) {
    return of(TimeContext.named(timeline, TimeType.DURATION), nanos);
  }

  /** Times on a timeline of dates, in nanoseconds since 1970 UTC. */
  public static Times timestampNanos(String timeline, long... nanosSince1970) {
    return of(TimeContext.named(timeline, TimeType.TIMESTAMP), nanosSince1970);
  }

  /**
   * Times from an Arrow column without nulls. Integers give a sequence timeline. Timestamps and
   * durations of any unit give a timeline of the same kind, in nanoseconds.
   */
  public static Times of(String timeline, Column values) {
    TypeKind kind = values.type().kind();
    if (values.nullCount() > 0
        || !(kind.isInteger() || kind == TypeKind.TIMESTAMP || kind == TypeKind.DURATION)) {
      throw new IllegalArgumentException(
          "timeline '"
              + timeline
              + "': it takes integers, timestamps or durations without nulls, and was given "
              + values.type()
              + " with "
              + values.nullCount()
              + " nulls");
    }
    long scale =
        kind.isInteger() ? 1 : BigInteger.TEN.pow(9 - values.type().unit().decimals()).longValue();
    long[] times = new long[values.length()];
    for (int row = 0; row < times.length; row++) {
      long value = values.getLong(row);
      if (value > Long.MAX_VALUE / scale
          || value < (kind.isUnsigned() ? 0 : -Long.MAX_VALUE / scale)) {
        throw TimeContext.beyond(timeline);
      }
      times[row] = value * scale;
    }
    return of(
        TimeContext.named(
            timeline,
            kind.isInteger()
                ? TimeType.SEQUENCE
                : kind == TypeKind.DURATION ? TimeType.DURATION : TimeType.TIMESTAMP),
        times);
  }

  private static Times of(Timeline timeline, long[] values) {
    ColumnBuilder column = new ColumnBuilder(timeline.type().arrowType());
    column.addLongs(values, 0, values.length);
    return new Times(new TreeMap<>(Map.of(timeline, column.view())));
  }

  /**
   * Returns these timelines together with further ones, which must have the same number of rows.
   */
  public Times and(Times more) {
    SortedMap<Timeline, Column> all = new TreeMap<>(columns);
    more.columns.forEach(
        (timeline, values) -> {
          if (values.length() != rowCount()
              || all.keySet().stream().anyMatch(known -> known.name().equals(timeline.name()))) {
            throw new IllegalArgumentException(
                "timeline '"
                    + timeline.name()
                    + "': "
                    + (values.length() == rowCount()
                        ? "it is given twice"
                        : values.length() + " times for " + rowCount() + " rows"));
          }
          all.put(timeline, values);
        });
    return new Times(all);
  }

  int rowCount() {
    return columns.values().iterator().next().length();
  }
}

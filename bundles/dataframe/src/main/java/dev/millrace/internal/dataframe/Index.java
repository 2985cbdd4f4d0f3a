package dev.millrace.internal.dataframe;

import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A column that becomes a timeline. Any thread may read with it. */
final class Index {
  /** A count of seconds from here on is a date after 2001, and no time since some start. */
  private static final long FIRST_TIMESTAMP_NANOS = 1_000_000_000_000_000_000L;

  /**
   * Below this, a double has more than nanoseconds' precision, so that rounding finds the decimal
   * that was meant.
   */
  private static final double EXACT_NANOS = 1e14;

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");

  final Timeline timeline;

  /** Negative for the number of the row. */
  final int column;

  /** What one of the column's units is in the timeline's. */
  private final long scale;

  private Index(Timeline timeline, int column, long scale) {
    this.timeline = timeline;
    this.column = column;
    this.scale = scale;
  }

  static Index ofRows(String name) {
    return new Index(Timeline.sequence(name), -1, 1);
  }

  /** Plain numbers with a unit are timestamps or durations by the size of the first. */
  static Index of(
      String name,
      Columns columns,
      int column,
      @Nullable TimeResolution unit,
      @Nullable Column first) {
    DataType type = columns.plainType(column);
    TypeKind kind = type.kind();
    switch (kind) {
      case TIMESTAMP -> {
        return new Index(Timeline.timestamp(name), column, nanos(type.unit()));
      }
      case DURATION, TIME -> {
        return new Index(Timeline.duration(name), column, nanos(type.unit()));
      }
      case DATE32 -> {
        return new Index(Timeline.timestamp(name), column, TimeUnit.DAYS.toNanos(1));
      }
      case DATE64 -> {
        return new Index(Timeline.timestamp(name), column, TimeUnit.MILLISECONDS.toNanos(1));
      }
      default -> {}
    }
    if (unit == null && (kind.isInteger() || kind == TypeKind.NULL)) {
      return new Index(Timeline.sequence(name), column, 1);
    } else if (!Cells.isNumeric(kind) && !kind.isText() && kind != TypeKind.NULL) {
      throw columns.misuse(
          "column '" + name + "' has type " + type + ", and so cannot be an index");
    }
    Index duration =
        new Index(
            Timeline.duration(name), column, nanos(unit == null ? TimeResolution.SECOND : unit));
    for (int row = 0; first != null && row < first.length(); row++) {
      Column.Slot slot = first.resolve(row);
      if (slot != null) {
        return duration.looksLikeDate(slot)
            ? new Index(Timeline.timestamp(name), column, duration.scale)
            : duration;
      }
    }
    return duration;
  }

  private boolean looksLikeDate(Column.Slot slot) {
    try {
      return read(slot.column(), slot.index()) >= FIRST_TIMESTAMP_NANOS;
    } catch (ArithmeticException | MalformedDataException reportedWithItsRow) {
      return true;
    }
  }

  private static long nanos(TimeResolution unit) {
    return BigDecimal.ONE.movePointRight(9 - unit.decimals()).longValue();
  }

  /**
   * Reads a value that is not null or behind an encoding.
   *
   * @throws ArithmeticException if it is beyond what a timeline holds
   * @throws MalformedDataException if it is text that is no time
   */
  long read(Column values, int row) {
    TypeKind kind = values.type().kind();
    long time;
    if (kind == TypeKind.FLOAT64
        && Math.abs(values.getDouble(row) * (double) scale) < EXACT_NANOS) {
      time = Math.round(values.getDouble(row) * (double) scale);
    } else if (kind.isText() && !NUMBER.matcher(values.getString(row).strip()).matches()) {
      time = TimeText.parse(timeline.type(), values.getString(row).strip());
    } else if (kind.isFloat()
        || kind.isText()
        || kind == TypeKind.DECIMAL
        || kind == TypeKind.UINT64) {
      String number = String.valueOf(Values.get(values, row)).strip();
      if (kind.isFloat() && !Double.isFinite(values.getDouble(row))) {
        throw new ArithmeticException();
      }
      time =
          new BigDecimal(number)
              .multiply(BigDecimal.valueOf(scale))
              .setScale(0, RoundingMode.HALF_EVEN)
              .longValueExact();
    } else {
      time = Math.multiplyExact(values.getLong(row), scale);
    }
    if (time == Long.MIN_VALUE) {
      throw new ArithmeticException();
    }
    return time;
  }

  /**
   * Reads the usual column, of 64-bit counts without nulls, in one go. False if it is another, or
   * has a value that {@link #read} refuses.
   */
  boolean readPlain(Column values, int from, long[] times) {
    TypeKind kind = values.type().kind();
    ByteBuffer plain =
        kind == TypeKind.INT64 || kind == TypeKind.TIMESTAMP || kind == TypeKind.DURATION
            ? values.getPlainBytes(from, from + times.length)
            : null;
    if (plain == null) {
      return false;
    }
    plain.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(times);
    long most = Long.MAX_VALUE / scale;
    for (int i = 0; i < times.length; i++) {
      if (times[i] > most || times[i] < -most) {
        return false;
      }
      times[i] *= scale;
    }
    return true;
  }

  /** Whether a column's name or type suggests that it was meant as a timeline. */
  static boolean looksLikeTime(Field field) {
    return Set.of(
                TypeKind.TIMESTAMP,
                TypeKind.DATE32,
                TypeKind.DATE64,
                TypeKind.DURATION,
                TypeKind.TIME)
            .contains(field.type().kind())
        || field
            .name()
            .toLowerCase(Locale.ROOT)
            .matches(
                "(.*[^a-z])?(t|ts|time|timestamp|stamp|date|datetime|frame|step|tick|epoch|sec|seconds)([^a-z].*)?");
  }
}

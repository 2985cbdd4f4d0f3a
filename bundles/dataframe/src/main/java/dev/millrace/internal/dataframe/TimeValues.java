package dev.millrace.internal.dataframe;

import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.dataframe.text.Dates;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column as times. Any thread may use it.
 *
 * @param picos the length of the column's unit in picoseconds, or {@link #WHOLE} for a sequence
 * @param isSerial whether the numbers are a spreadsheet's, which count days from the end of 1899
 */
record TimeValues(int column, TimeType type, long picos, boolean isSerial) {
  static final long DAY = TimeUnit.DAYS.toNanos(1);
  private static final long SERIAL_OF_1970 = 25_569;

  /**
   * Below this, a double has more than nanoseconds' precision, so that rounding finds the decimal
   * that was meant.
   */
  private static final double EXACT_NANOS = 1e14;

  /** A time of the timeline's own unit, or a step of a sequence. */
  static final long WHOLE = 1000;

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
        && type != TimeType.SEQUENCE
        && Math.abs(values.getDouble(row) * nanos()) < EXACT_NANOS) {
      time = Math.round(values.getDouble(row) * nanos());
    } else if (Cells.isNumeric(kind)
        ? !kind.isInteger() || kind == TypeKind.UINT64 || picos < WHOLE
        : kind.isText()) {
      BigDecimal number = number(values, row);
      time = number != null ? scaled(number) : spelled(values.getString(row).strip());
    } else {
      time = Math.multiplyExact(values.getLong(row), picos / WHOLE);
    }
    if (time == Long.MIN_VALUE) {
      throw new ArithmeticException();
    }
    // A spreadsheet's number for a time is exact only to the millisecond.
    return isSerial
        ? Math.floorDiv(time + 500_000, 1_000_000) * 1_000_000 - SERIAL_OF_1970 * DAY
        : time;
  }

  double nanos() {
    return (double) picos / WHOLE;
  }

  private long scaled(BigDecimal number) {
    if (type == TimeType.SEQUENCE && number.stripTrailingZeros().scale() > 0) {
      throw new MalformedDataException(number + " is no whole number, which a sequence needs");
    }
    return number
        .multiply(BigDecimal.valueOf(picos, 3).stripTrailingZeros())
        .setScale(0, RoundingMode.HALF_EVEN)
        .longValueExact();
  }

  /** A float stands for the decimal that it prints as. Null for text that is no number. */
  static @Nullable BigDecimal number(Column values, int row) {
    if (values.type().kind().isFloat() && !Double.isFinite(values.getDouble(row))) {
      throw new ArithmeticException();
    } else if (values.type().kind() == TypeKind.FLOAT64) {
      // Most have few decimals, and need not be printed to find them.
      double value = values.getDouble(row);
      long micros = Math.round(value * 1e6);
      if (Math.abs(value) < 4e9 && (double) micros / 1e6 == value) {
        return BigDecimal.valueOf(micros, 6);
      }
    }
    String text = String.valueOf(Values.get(values, row)).strip();
    try {
      BigDecimal number =
          text.length() > 100 || text.indexOf(':') >= 0 ? null : new BigDecimal(text);
      return number == null || (Math.abs(number.scale()) > 400 && values.type().kind().isText())
          ? null
          : number;
    } catch (NumberFormatException noNumber) {
      return null;
    }
  }

  private long spelled(String text) {
    long time =
        switch (type) {
          case TIMESTAMP -> date(text);
          case DURATION ->
              Dates.parseTime(text) != Dates.NONE
                  ? Dates.parseTime(text)
                  : Dates.parseDuration(text);
          case SEQUENCE -> Dates.NONE;
        };
    if (time == Dates.NONE
        && Dates.parse(text, TextHints.DateOrder.DAY_FIRST) != Dates.NONE
        && type == TimeType.TIMESTAMP) {
      throw new MalformedDataException(
          "'"
              + text
              + "' may be read in more than one order; say which with ‹dates› day-first or ‹dates› month-first");
    }
    return time != Dates.NONE ? time : TimeText.parse(type, text);
  }

  /** Reads a date only if it is the same in every order of day, month and year. */
  private static long date(String text) {
    long time = Dates.parse(text, TextHints.DateOrder.YEAR_FIRST);
    return text.length() > 2
            && text.charAt(2) == '-'
            && time != Dates.parse(text, TextHints.DateOrder.DAY_FIRST)
        ? Dates.NONE
        : time;
  }

  /**
   * Reads the usual column, of 64-bit counts without nulls, in one go. False if it is another, or
   * has a value that {@link #read} refuses.
   */
  boolean readPlain(Column values, int from, long[] times) {
    TypeKind kind = values.type().kind();
    ByteBuffer plain =
        (kind == TypeKind.INT64 || kind == TypeKind.TIMESTAMP || kind == TypeKind.DURATION)
                && !isSerial
                && picos >= WHOLE
            ? values.getPlainBytes(from, from + times.length)
            : null;
    if (plain == null) {
      return false;
    }
    plain.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(times);
    long scale = picos / WHOLE;
    long most = Long.MAX_VALUE / scale;
    for (int i = 0; i < times.length; i++) {
      if (times[i] > most || times[i] < -most) {
        return false;
      }
      times[i] *= scale;
    }
    return true;
  }
}

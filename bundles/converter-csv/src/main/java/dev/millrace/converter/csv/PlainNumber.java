package dev.millrace.converter.csv;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.stream.DoubleStream;

/**
 * Reads the numbers that programs write, such as -12.5 or 1e-3, straight from a row. Nearly all
 * fields are of this kind.
 */
final class PlainNumber {
  /** A double holds so many digits exactly. */
  static final int EXACT_DIGITS = 15;

  static final double[] TENS =
      DoubleStream.iterate(1, power -> 10 * power).limit(EXACT_DIGITS + 1).toArray();

  int digits;
  int wholeDigits;
  boolean hasPoint;
  boolean hasExponent;
  private boolean negative;
  private long mantissa;

  /**
   * False unless the field is such a number. One that has a zero before another digit is an id, and
   * a whole one must fit in a long.
   */
  boolean read(Row row, int field) {
    return read(row.text, row.start(field), row.end(field));
  }

  boolean read(char[] text, int start, int end) {
    int at = start;
    negative = at < end && text[at] == '-';
    at += negative ? 1 : 0;
    int first = at;
    int point = -1;
    long value = 0;
    for (; at < end; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        value = 10 * value + digit;
      } else if (text[at] == '.' && point < 0) {
        point = at;
      } else {
        break;
      }
    }
    mantissa = value;
    hasPoint = point >= 0;
    hasExponent = at < end;
    wholeDigits = (hasPoint ? point : at) - first;
    digits = at - first - (hasPoint ? 1 : 0);
    return (wholeDigits == 1 || (wholeDigits > 1 && text[first] != '0'))
        && (hasExponent
            ? isExponent(text, at, end)
            : hasPoint || digits < 19 || (digits == 19 && text[first] < '9'));
  }

  private static boolean isExponent(char[] text, int start, int end) {
    int at =
        start + 1 < end && (text[start + 1] == '-' || text[start + 1] == '+')
            ? start + 2
            : start + 1;
    boolean valid = (text[start] == 'e' || text[start] == 'E') && at < end && end - at <= 3;
    for (; at < end; at++) {
      valid &= text[at] >= '0' && text[at] <= '9';
    }
    return valid;
  }

  boolean isWhole() {
    return !hasPoint && !hasExponent;
  }

  /** Whether its point could separate thousands, as in 1.234. */
  boolean mayBeGrouped() {
    return hasPoint && wholeDigits <= 3 && digits - wholeDigits == 3 && mantissa >= 1000;
  }

  long toLong() {
    return negative ? -mantissa : mantissa;
  }

  /** Takes the field that was read last. Dividing two exact doubles rounds as parsing does. */
  double toDouble(char[] text, int start, int end) {
    if (hasExponent || digits > EXACT_DIGITS) {
      return NumberInput.parseDouble(text, start, end - start, true);
    }
    double magnitude = (double) mantissa / TENS[digits - wholeDigits];
    return negative ? -magnitude : magnitude;
  }
}

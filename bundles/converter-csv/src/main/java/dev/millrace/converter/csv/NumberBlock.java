package dev.millrace.converter.csv;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.chunk.arrow.ColumnBuilder;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses a stretch of a file straight from its bytes, if it has nothing but plain numbers. It is
 * used again for other stretches.
 */
final class NumberBlock {
  static final int BYTES = 256 << 10;
  private static final int MAX_LINE_BYTES = 16 << 10;

  // What the values of a column can be.
  static final int WHOLE = 1;
  static final int FRACTION = 2;
  static final int LONG_WHOLE = 4;
  static final int LONG_FRACTION = 8;

  final int[] kinds;
  int rows;

  /** For each column, the integers or the bits of the floats. */
  private final long[][] values;

  private final BitSet[] nulls;
  private final byte delimiter;
  private final byte[] text;
  private final char[] digits = new char[64];
  private final PlainNumber number = new PlainNumber();

  NumberBlock(int width, char delimiter, long fileBytes) {
    this.kinds = new int[width];
    this.values = new long[width][16];
    this.nulls = Stream.generate(BitSet::new).limit(width).toArray(BitSet[]::new);
    this.delimiter = (byte) delimiter;
    this.text = new byte[(int) Math.min(fileBytes + 2, BYTES + MAX_LINE_BYTES) + 1];
  }

  /**
   * Reads the lines that begin within so many {@link #BYTES} of a position. False if one has
   * anything but numbers and empty fields.
   *
   * @param beginsLine whether a line is known to begin at the position
   * @param floats which columns hold floats; null to find out their {@link #kinds}, and keep no
   *     values
   */
  boolean read(ByteSource file, long position, boolean beginsLine, boolean @Nullable [] floats)
      throws IOException {
    int lead = beginsLine ? 0 : 1;
    int size = file.stream(position - lead).readNBytes(text, 0, text.length - 1);
    text[size] = '\n';
    int at = 0;
    while (!beginsLine && text[at++] != '\n') {
      // The block before this one reads the line that it has begun.
    }
    Arrays.fill(kinds, 0);
    Stream.of(nulls).forEach(BitSet::clear);
    rows = 0;
    for (int end = Math.min(size, BYTES + lead); at >= 0 && at < end; ) {
      at = text[at] == '\n' || text[at] == '\r' ? at + 1 : line(at, floats);
    }
    return at >= 0 && (at <= size || size < text.length - 1);
  }

  /** Returns where the next line begins, or -1. */
  private int line(int start, boolean @Nullable [] floats) {
    byte[] text = this.text;
    int width = kinds.length;
    if (floats != null && rows == values[0].length) {
      Arrays.setAll(values, column -> Arrays.copyOf(values[column], 2 * rows));
    }
    int at = start;
    int empty = 0;
    for (int column = 0; column < width; column++) {
      int next = text[at];
      while (next == ' ') {
        next = text[++at];
      }
      int first = at;
      if (next == '-') {
        next = text[++at];
      }
      int firstDigit = at;
      long mantissa = 0;
      for (; next >= '0' && next <= '9'; next = text[++at]) {
        mantissa = 10 * mantissa + (next - '0');
      }
      int point = at;
      if (next == '.') {
        for (next = text[++at]; next >= '0' && next <= '9'; next = text[++at]) {
          mantissa = 10 * mantissa + (next - '0');
        }
      }
      int decimals = at - point - 1;
      int whole = point - firstDigit;
      if (decimals == 0
          || whole == 0
          || (whole > 1 && text[firstDigit] == '0')
          || next > '9'
          || at - first > PlainNumber.EXACT_DIGITS) {
        empty += at == first ? 1 : 0;
        at = unusual(first, at, column, floats);
        if (at < 0) {
          return -1;
        }
        next = text[at];
      } else if (floats == null) {
        kinds[column] |= decimals < 0 ? WHOLE : FRACTION;
      } else if (floats[column]) {
        double magnitude =
            decimals < 0 ? (double) mantissa : (double) mantissa / PlainNumber.TENS[decimals];
        values[column][rows] =
            Double.doubleToRawLongBits(first == firstDigit ? magnitude : -magnitude);
      } else if (decimals < 0) {
        values[column][rows] = first == firstDigit ? mantissa : -mantissa;
      } else {
        return -1;
      }
      if (column < width - 1) {
        if (next != delimiter) {
          return -1;
        }
        at++;
      }
    }
    while (text[at] == ' ' || text[at] == '\r') {
      at++;
    }
    rows++;
    return text[at] == '\n' && empty < width ? at + 1 : -1;
  }

  /** Reads an empty field, an exponent or many digits. Returns where the field ends, or -1. */
  private int unusual(int first, int digitsEnd, int column, boolean @Nullable [] floats) {
    int end = digitsEnd;
    while (text[end] > ' ' && text[end] != delimiter) {
      end++;
    }
    if (end == first) {
      nulls[column].set(rows);
      return delimiter == Rows.SPACES ? -1 : end;
    } else if (end - first > digits.length) {
      return -1;
    }
    for (int i = first; i < end; i++) {
      digits[i - first] = (char) text[i];
    }
    if (!number.read(digits, 0, end - first)
        || (number.hasPoint && number.digits == number.wholeDigits)) {
      return -1;
    } else if (floats == null) {
      boolean isLong = end - first > PlainNumber.EXACT_DIGITS;
      kinds[column] |=
          number.isWhole()
              ? WHOLE | (isLong ? LONG_WHOLE : 0)
              : FRACTION | (isLong ? LONG_FRACTION : 0);
    } else if (floats[column] || number.isWhole()) {
      values[column][rows] =
          floats[column]
              ? Double.doubleToRawLongBits(number.toDouble(digits, 0, end - first))
              : number.toLong();
    } else {
      return -1;
    }
    return end;
  }

  void copy(int column, int from, int to, ColumnBuilder target) {
    for (int at = from; at < to; ) {
      int gap = nulls[column].nextSetBit(at);
      int end = gap < 0 ? to : Math.min(gap, to);
      target.addLongs(values[column], at, end);
      if (end < to) {
        target.addNull();
      }
      at = end + 1;
    }
  }
}

package dev.millrace.rrd.footer;

import java.util.Arrays;

/**
 * One sparse column of numbers in a manifest. A manifest has a cell for every chunk in every column
 * of its store, and nearly all are empty, so only the filled cells are kept. Each is stored as two
 * varints: its distance from the previous filled row, and its difference from the previous number.
 */
final class PackedColumn {
  private static final int MAX_ENTRY_BYTES = 15;

  private byte[] bytes = {};
  private int size;
  private int count;
  private int lastRow;
  private long lastValue;

  /** Sets a row's number. Rows must be added in ascending order. */
  void add(int row, long value) {
    if (bytes.length - size < MAX_ENTRY_BYTES) {
      bytes = Arrays.copyOf(bytes, size + size / 2 + MAX_ENTRY_BYTES);
    }
    long step = value - lastValue;
    write(row - lastRow);
    write(step << 1 ^ step >> 63);
    lastRow = row;
    lastValue = value;
    count++;
  }

  private void write(long number) {
    long left = number;
    for (; left >>> 7 != 0; left >>>= 7) {
      bytes[size++] = (byte) (left | 0x80);
    }
    bytes[size++] = (byte) left;
  }

  /** How many rows have a number. */
  int count() {
    return count;
  }

  Cursor cursor() {
    return new Cursor();
  }

  /** Walks the rows that have a number. */
  final class Cursor {
    int row;
    long value;
    private int at;

    boolean next() {
      if (at == size) {
        return false;
      }
      row += (int) read();
      long step = read();
      value += step >>> 1 ^ -(step & 1);
      return true;
    }

    private long read() {
      long number = 0;
      for (int shift = 0; shift == 0 || bytes[at - 1] < 0; shift += 7) {
        number |= (bytes[at++] & 0x7FL) << shift;
      }
      return number;
    }
  }
}

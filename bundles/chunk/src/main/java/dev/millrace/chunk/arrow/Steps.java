package dev.millrace.chunk.arrow;

import dev.millrace.chunk.error.Limits;
import java.util.Arrays;

/**
 * The offsets of lists that have one item each: 0, 1, 2 and so on. Most cells are such lists, so
 * their columns share one array of offsets. Separate offsets would take a third of the memory of a
 * column of numbers.
 */
final class Steps {
  /** The longest column that can use {@link #SHARED}. */
  static final int MAX_LENGTH = 1 << 15;

  static final byte[] SHARED = upTo(MAX_LENGTH);

  private Steps() {}

  static byte[] upTo(int length) {
    byte[] steps =
        new byte[Limits.check("a column's size", (length + 1L) * 4, Limits.MESSAGE_BYTES)];
    // Byte by byte, since this runs at every start, before anything is compiled.
    for (int i = 0, at = 0; i <= length; i++, at += 4) {
      steps[at] = (byte) i;
      steps[at + 1] = (byte) (i >> 8);
      steps[at + 2] = (byte) (i >> 16);
      steps[at + 3] = (byte) (i >> 24);
    }
    return steps;
  }

  /** Whether the offsets of {@code length} lists are 0, 1, 2 and so on. */
  static boolean areIn(byte[] offsets, int at, int length) {
    if (length == 1) {
      return Bytes.getLong(offsets, at) == 1L << 32;
    }
    return length > 0
        && length <= MAX_LENGTH
        && Arrays.equals(offsets, at, at + 4 * length + 4, SHARED, 0, 4 * length + 4);
  }
}

package dev.millrace.rrd.sorbet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.arrow.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads a chunk's id, which every message has as text. It takes eight digits at a time, as the
 * bytes of a long.
 */
final class ChunkIdText {
  private static final byte[] PREFIX = "chunk_".getBytes(UTF_8);
  private static final int DIGITS = 32;
  private static final long ONES = 0x0101010101010101L;

  private ChunkIdText() {}

  /** Null unless it is 1 to 32 hexadecimal digits, perhaps after the prefix. */
  static @Nullable ChunkId parse(byte[] bytes, int at, int length) {
    int skipped =
        length > PREFIX.length
                && Arrays.equals(bytes, at, at + PREFIX.length, PREFIX, 0, PREFIX.length)
            ? PREFIX.length
            : 0;
    int digits = length - skipped;
    if (digits == DIGITS) {
      return parse(bytes, at + skipped);
    } else if (digits < 1 || digits > DIGITS) {
      return null;
    }
    byte[] padded = "0".repeat(DIGITS).getBytes(UTF_8);
    System.arraycopy(bytes, at + skipped, padded, DIGITS - digits, digits);
    return parse(padded, 0);
  }

  private static @Nullable ChunkId parse(byte[] digits, int at) {
    long a = eight(digits, at);
    long b = eight(digits, at + 8);
    long c = eight(digits, at + 16);
    long d = eight(digits, at + 24);
    return (a | b | c | d) < 0 ? null : new ChunkId(a << 32 | b, c << 32 | d);
  }

  /** Parses eight hexadecimal digits. The result is negative if any byte is not one. */
  private static long eight(byte[] digits, int at) {
    long text = Long.reverseBytes(Bytes.getLong(digits, at));
    long valid = within(text, '0', '9') | within(text | (0x20 * ONES), 'a', 'f');
    if ((valid & ~text & (ONES << 7)) != ONES << 7) {
      return -1;
    }
    // A letter has bit 6 set, and is worth nine more than its low four bits.
    long value = (text & (0x0F * ONES)) + ((text >>> 6) & ONES) * 9;
    value = (value | value >>> 4) & 0x00FF00FF00FF00FFL;
    value = (value | value >>> 8) & 0x0000FFFF0000FFFFL;
    return (value | value >>> 16) & 0xFFFFFFFFL;
  }

  /** Sets the top bit of each ASCII byte that is in a range. */
  private static long within(long text, int first, int last) {
    return (text + (0x80 - first) * ONES) & ~(text + (0x7F - last) * ONES);
  }
}

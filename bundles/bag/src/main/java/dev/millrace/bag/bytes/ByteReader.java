package dev.millrace.bag.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.Arrays;

/**
 * Reads little-endian values from part of an array. Every read throws {@link
 * MalformedDataException} if it would pass the end.
 */
public class ByteReader {
  private byte[] array;
  private int at;
  private int end;

  public ByteReader(byte[] array, int at, int length) {
    this.array = array;
    this.at = at;
    this.end = at + length;
  }

  public ByteReader(byte[] array) {
    this(array, 0, array.length);
  }

  /**
   * Throws a {@link MalformedDataException} with the message {@code otherwise} unless the condition
   * holds.
   */
  public static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new MalformedDataException(otherwise);
    }
  }

  /** Points this reader at other bytes, so that a loop need not make a reader for each record. */
  public final void reset(byte[] other, int from, int length) {
    array = other;
    at = from;
    end = from + length;
  }

  public final byte[] array() {
    return array;
  }

  public final int position() {
    return at;
  }

  public final int remaining() {
    return end - at;
  }

  /** Skips some bytes, and returns the index in the array at which they begin. */
  public final int take(long bytes) {
    int start = at;
    if (bytes < 0 || bytes > end - start) {
      throw tooLong(bytes);
    }
    at = start + (int) bytes;
    return start;
  }

  private MalformedDataException tooLong(long bytes) {
    return new MalformedDataException(
        "a value of "
            + Long.toUnsignedString(bytes)
            + " bytes does not fit in the "
            + remaining()
            + " that are left");
  }

  public final int u8() {
    return array[take(1)] & 0xFF;
  }

  public final int u16() {
    return Bytes.getShort(array, take(2)) & 0xFFFF;
  }

  public final long u32() {
    return Bytes.getInt(array, take(4)) & 0xFFFFFFFFL;
  }

  public final long i64() {
    return Bytes.getLong(array, take(8));
  }

  /** Skips some bytes, and returns a new reader of just those. It shares the array. */
  public final ByteReader part(long bytes) {
    return new ByteReader(array, take(bytes), (int) bytes);
  }

  /** A copy of the next bytes. */
  public final byte[] bytes(long count) {
    int start = take(count);
    return Arrays.copyOfRange(array, start, at);
  }

  /** The next bytes, as UTF-8. */
  public final String text(long bytes) {
    return new String(array, take(bytes), (int) bytes, UTF_8);
  }

  /** Text with a 32-bit length before it. */
  public final String text() {
    return text(u32());
  }
}

package dev.millrace.converter.parquet;

import dev.millrace.chunk.error.MalformedDataException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Decodes Parquet's mix of repeated and bit-packed numbers, in which levels and dictionary keys are
 * stored.
 */
final class Runs {
  private final byte[] bytes;
  private final int end;
  private final int bits;
  private int at;
  private long left;
  private boolean packed;

  /** The number that is repeated, or the bits that were read and not yet used. */
  private long held;

  private int heldBits;

  Runs(ByteBuffer source, int bits) {
    if (bits < 0 || bits > 32) {
      throw new MalformedDataException("a dictionary's keys have " + bits + " bits");
    }
    this.bytes = source.array();
    this.at = source.arrayOffset() + source.position();
    this.end = at + source.remaining();
    this.bits = bits;
  }

  private int nextByte() {
    if (at >= end) {
      throw new MalformedDataException("a page ends before its last value");
    }
    return bytes[at++] & 0xFF;
  }

  private void beginRun() {
    while (left == 0) {
      long header = 0;
      for (int shift = 0, next = 0x80; next >= 0x80 && shift < 35; shift += 7) {
        next = nextByte();
        header |= (long) (next & 0x7F) << shift;
      }
      packed = (header & 1) == 1;
      left = (header >> 1) * (packed ? 8 : 1);
      held = 0;
      heldBits = 0;
      for (int shift = 0; !packed && shift < bits; shift += 8) {
        held |= (long) nextByte() << shift;
      }
    }
  }

  /** Skips so many numbers, if they lie within one run of ones. */
  boolean skipOnes(int count) {
    beginRun();
    boolean ones = !packed && held == 1 && left >= count;
    left -= ones ? count : 0;
    return ones;
  }

  void read(long[] target, int count) {
    for (int filled = 0; filled < count; ) {
      beginRun();
      int upTo = filled + (int) Math.min(left, count - filled);
      if (packed) {
        unpack(target, filled, upTo);
      } else {
        Arrays.fill(target, filled, upTo, held);
      }
      left -= upTo - filled;
      filled = upTo;
    }
  }

  private void unpack(long[] target, int from, int to) {
    if ((long) (to - from) * bits - heldBits > 8L * (end - at)) {
      throw new MalformedDataException("a page ends before its last value");
    }
    byte[] source = bytes;
    int width = bits;
    long mask = (1L << width) - 1;
    long window = held;
    int have = heldBits;
    int position = at;
    for (int i = from; i < to; i++) {
      for (; have < width; have += 8) {
        window |= (source[position++] & 0xFFL) << have;
      }
      target[i] = window & mask;
      window >>>= width;
      have -= width;
    }
    held = window;
    heldBits = have;
    at = position;
  }
}

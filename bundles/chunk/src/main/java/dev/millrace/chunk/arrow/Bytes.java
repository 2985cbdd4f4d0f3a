package dev.millrace.chunk.arrow;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Little-endian numbers and bits in byte arrays. */
public final class Bytes {
  static final byte[] EMPTY = {};

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final VarHandle BIG_ENDIAN_LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Bytes() {}

  public static short getShort(byte[] bytes, int at) {
    return (short) ((bytes[at] & 0xFF) | bytes[at + 1] << 8);
  }

  public static int getInt(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at);
  }

  public static long getLong(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  static long getBigEndianLong(byte[] bytes, int at) {
    return (long) BIG_ENDIAN_LONGS.get(bytes, at);
  }

  public static void putInt(byte[] bytes, int at, int value) {
    INTS.set(bytes, at, value);
  }

  public static void putLong(byte[] bytes, int at, long value) {
    LONGS.set(bytes, at, value);
  }

  /** Reads a signed number of 1, 2, 4 or 8 bytes. */
  public static long get(byte[] bytes, int at, int width) {
    return switch (width) {
      case 8 -> getLong(bytes, at);
      case 4 -> getInt(bytes, at);
      case 2 -> getShort(bytes, at);
      default -> bytes[at];
    };
  }

  static void put(byte[] bytes, int at, int width, long value) {
    if (width == 4) {
      putInt(bytes, at, (int) value);
    } else if (width == 8) {
      putLong(bytes, at, value);
    } else {
      for (int i = 0; i < width; i++) {
        bytes[at + i] = (byte) (value >> (8 * i));
      }
    }
  }

  /** The position of the first byte in a range that is not zero; its end if there is none. */
  static int nextNonZero(byte[] bytes, int from, int to) {
    if (from == to || bytes[from] != 0) {
      return from;
    }
    // Zeros are equal to themselves moved by one, and the JVM compares arrays many bytes at a time.
    int zeros = Arrays.mismatch(bytes, from, to - 1, bytes, from + 1, to);
    return zeros < 0 ? to : from + zeros + 1;
  }

  static int bytesForBits(int bits) {
    return (int) ((bits + 7L) >>> 3);
  }

  static boolean getBit(byte[] bytes, int at, int bit) {
    return (bytes[at + (bit >>> 3)] & (1 << (bit & 7))) != 0;
  }

  static void setBit(byte[] bytes, int bit) {
    bytes[bit >>> 3] = (byte) (bytes[bit >>> 3] | (1 << (bit & 7)));
  }

  static void setBits(byte[] bytes, int from, int to) {
    int bit = from;
    for (; bit < to && (bit & 7) != 0; bit++) {
      setBit(bytes, bit);
    }
    for (; to - bit >= 8; bit += 8) {
      bytes[bit >>> 3] = -1;
    }
    for (; bit < to; bit++) {
      setBit(bytes, bit);
    }
  }

  /** Copies bits onto zeros, and returns how many were set. */
  static int copyBits(byte[] source, int at, int from, int count, byte[] target, int targetBit) {
    int set = 0;
    for (int i = 0; i < count; i++) {
      if (getBit(source, at, from + i)) {
        setBit(target, targetBit + i);
        set++;
      }
    }
    return set;
  }

  static int countBits(byte[] bytes, int at, int bits) {
    int set = 0;
    int whole = bits >>> 3;
    int i = 0;
    for (; i + 8 <= whole; i += 8) {
      set += Long.bitCount(getLong(bytes, at + i));
    }
    for (; i < whole; i++) {
      set += Integer.bitCount(bytes[at + i] & 0xFF);
    }
    int rest = bits & 7;
    return rest == 0 ? set : set + Integer.bitCount(bytes[at + whole] & ((1 << rest) - 1));
  }
}

package dev.millrace.chunk.arrow;

/** Validates UTF-8 in place. The JDK's decoder would allocate for every column. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  static boolean isContinuation(byte value) {
    return (value & 0xC0) == 0x80;
  }

  /** Where the first byte that is not ASCII lies, or {@code to} if there is none. */
  public static int skipAscii(byte[] bytes, int from, int to) {
    int at = from;
    for (; to - at >= 32; at += 32) {
      long bits =
          Bytes.getLong(bytes, at)
              | Bytes.getLong(bytes, at + 8)
              | Bytes.getLong(bytes, at + 16)
              | Bytes.getLong(bytes, at + 24);
      if ((bits & HIGH_BITS) != 0) {
        break;
      }
    }
    for (; to - at >= 8; at += 8) {
      long high = Bytes.getLong(bytes, at) & HIGH_BITS;
      if (high != 0) {
        return at + Long.numberOfTrailingZeros(high) / 8;
      }
    }
    while (at < to && bytes[at] >= 0) {
      at++;
    }
    return at;
  }

  public static boolean isValid(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to) {
      if (bytes[at] >= 0) {
        at = skipAscii(bytes, at, to);
      } else {
        int size = Integer.numberOfLeadingZeros(~bytes[at] << 24);
        if (size < 2 || size > 4 || size > to - at || !isCharacter(bytes, at, size)) {
          return false;
        }
        at += size;
      }
    }
    return true;
  }

  private static boolean isCharacter(byte[] bytes, int at, int size) {
    int point = bytes[at] & (0x7F >> size);
    for (int i = 1; i < size; i++) {
      if (!isContinuation(bytes[at + i])) {
        return false;
      }
      point = point << 6 | (bytes[at + i] & 0x3F);
    }
    int least = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
    return point >= least
        && point <= Character.MAX_CODE_POINT
        && (point < 0xD800 || point > 0xDFFF);
  }
}

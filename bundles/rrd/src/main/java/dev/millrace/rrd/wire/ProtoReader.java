package dev.millrace.rrd.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Utf8;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Walks a protobuf message in place. Generated classes would copy each payload, and their runtime
 * would be loaded at every start.
 */
public final class ProtoReader {
  static final int VARINT = 0;
  static final int FIXED64 = 1;
  static final int BYTES = 2;
  static final int FIXED32 = 5;

  /**
   * Millrace's own field: the CRC-32C of the message's bytes before it. Rerun skips what it does
   * not know.
   */
  static final int CHECKSUM = 2000;

  /**
   * Millrace's own field in a store info: whether the stream will end in a footer. Its presence
   * also shows that Millrace wrote the stream, whatever version the header names.
   */
  static final int FOOTER_FOLLOWS = 2001;

  private static final int CHECKSUM_BYTES = 6;

  private final byte[] bytes;
  private final int start;
  private final int end;
  private int next;

  // The current field.
  private int field;
  private int wireType;
  private long value;
  private int at;

  public ProtoReader(byte[] bytes, int at, int length) {
    this.bytes = bytes;
    this.start = at;
    this.next = at;
    this.end = at + length;
  }

  /** Moves to the next field; false at the end. */
  public boolean next() {
    if (next == end) {
      return false;
    }
    long tag = varint();
    field = (int) (tag >>> 3);
    wireType = (int) tag & 7;
    if (field == 0 || tag >>> 32 != 0) {
      throw malformed();
    }
    switch (wireType) {
      case VARINT -> value = varint();
      case FIXED64 -> value = Bytes.getLong(bytes, take(8));
      case FIXED32 -> value = Bytes.getInt(bytes, take(4));
      case BYTES -> {
        value = varint();
        at = take(value);
      }
      default -> throw malformed();
    }
    return true;
  }

  private long varint() {
    return next < end && bytes[next] >= 0 ? bytes[next++] : longVarint();
  }

  private long longVarint() {
    long result = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      byte part = bytes[take(1)];
      result |= (part & 0x7FL) << shift;
      if (part >= 0) {
        return result;
      }
    }
    throw malformed();
  }

  private int take(long count) {
    if (count < 0 || count > end - next) {
      throw malformed();
    }
    next += (int) count;
    return next - (int) count;
  }

  private static MalformedDataException malformed() {
    return new MalformedDataException("the message is not valid protobuf");
  }

  /**
   * Verifies the current field if it is the checksum. Call this on every field that the caller does
   * not know.
   */
  void verifyIfChecksum() {
    if (field == CHECKSUM
        && wireType == FIXED32
        && (int) value != checksum(bytes, start, next - CHECKSUM_BYTES - start)) {
      throw new MalformedDataException("it does not match its checksum");
    }
  }

  /** Whether the message has a checksum, as those of a journal do. The position stays. */
  public boolean hasChecksum() {
    return has(CHECKSUM);
  }

  /** Whether Millrace wrote this store info. The position stays. */
  public boolean isRewritten() {
    return has(FOOTER_FOLLOWS);
  }

  private boolean has(int wanted) {
    for (ProtoReader all = new ProtoReader(bytes, start, end - start); all.next(); ) {
      if (all.field == wanted) {
        return true;
      }
    }
    return false;
  }

  static int checksum(byte[] bytes, int at, int length) {
    CRC32C sum = new CRC32C();
    sum.update(bytes, at, length);
    return (int) sum.getValue();
  }

  /** Where the current field ends. */
  int position() {
    return next;
  }

  public int field() {
    return field;
  }

  boolean isNumber() {
    return wireType != BYTES;
  }

  public long number() {
    if (wireType == BYTES) {
      throw malformed();
    }
    return value;
  }

  /** Stricter than protobuf, so that a chunk whose kind was damaged cannot pass for a command. */
  public boolean flag() {
    if (number() >>> 1 != 0) {
      throw malformed();
    }
    return value == 1;
  }

  public byte[] array() {
    return bytes;
  }

  /** Where the field's bytes begin in {@link #array}. */
  public int at() {
    if (wireType != BYTES) {
      throw malformed();
    }
    return at;
  }

  /** How many bytes follow {@link #at}. */
  public int length() {
    return next - at();
  }

  public ProtoReader message() {
    return new ProtoReader(bytes, at(), length());
  }

  public byte[] copy() {
    return Arrays.copyOfRange(bytes, at(), next);
  }

  public String string() {
    if (!Utf8.isValid(bytes, at(), next)) {
      throw new MalformedDataException("a name in the message is not valid UTF-8");
    }
    return new String(bytes, at, length(), UTF_8);
  }

  /** The bytes in field 1 of the current field's message, which is how Rerun wraps many values. */
  public ProtoReader unwrapped() {
    ProtoReader wrapper = message();
    while (wrapper.next()) {
      if (wrapper.field == 1) {
        return wrapper;
      }
    }
    wrapper.wireType = BYTES;
    wrapper.at = wrapper.next;
    return wrapper;
  }

  /** Fails for a field that Rerun requires and the message lacks. */
  public static <T> T required(@Nullable T value, String what) {
    if (value == null) {
      throw new MalformedDataException("the message has no " + what);
    }
    return value;
  }
}

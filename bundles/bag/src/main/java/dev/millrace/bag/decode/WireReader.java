package dev.millrace.bag.decode;

import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.error.MalformedDataException;

/** Reads Protobuf's wire format. */
final class WireReader extends ByteReader {
  static final int VARINT = 0;
  static final int FIXED_64 = 1;
  static final int DELIMITED = 2;
  static final int FIXED_32 = 5;

  int number;
  int wireType;

  /** A number, or the length of a delimited value. */
  long value;

  /** Where a delimited value begins. */
  int start;

  WireReader(byte[] data, int at, int length) {
    super(data, at, length);
  }

  /** Moves to the next field; false at the end. */
  boolean next() {
    if (remaining() == 0) {
      return false;
    }
    long tag = varint();
    number = (int) (tag >>> 3);
    wireType = (int) tag & 7;
    require(number > 0 && tag >>> 32 == 0, "it has a Protobuf field without a valid number");
    value = scalar(wireType == DELIMITED ? VARINT : wireType);
    if (wireType == DELIMITED) {
      start = take(value);
    }
    return true;
  }

  long scalar(int type) {
    return switch (type) {
      case VARINT -> varint();
      case FIXED_64 -> i64();
      case FIXED_32 -> u32();
      default ->
          throw new MalformedDataException("it has a Protobuf field of the wire type " + type);
    };
  }

  private long varint() {
    long result = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      int next = u8();
      result |= (next & 0x7FL) << shift;
      if (next < 0x80) {
        return result;
      }
    }
    throw new MalformedDataException("it has a Protobuf number of more than ten bytes");
  }

  /** The current field's value, as a message. */
  WireReader inner() {
    require(wireType == DELIMITED, "it has a number where a Protobuf message or text belongs");
    return new WireReader(array(), start, (int) value);
  }

  String string() {
    return inner().text(value);
  }
}

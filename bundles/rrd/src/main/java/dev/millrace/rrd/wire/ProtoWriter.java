package dev.millrace.rrd.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.Limits;
import java.util.Arrays;

/** Builds a protobuf message. */
public final class ProtoWriter {
  private byte[] bytes;
  private int size;

  public ProtoWriter() {
    this(64);
  }

  public ProtoWriter(int expectedBytes) {
    bytes = new byte[expectedBytes];
  }

  public ProtoWriter number(int field, long value) {
    varint((long) field << 3 | ProtoReader.VARINT);
    varint(value);
    return this;
  }

  public ProtoWriter flag(int field, boolean value) {
    return number(field, value ? 1 : 0);
  }

  public ProtoWriter fixed64(int field, long value) {
    varint((long) field << 3 | ProtoReader.FIXED64);
    reserve(8);
    Bytes.putLong(bytes, size, value);
    size += 8;
    return this;
  }

  public ProtoWriter bytes(int field, byte[] value) {
    return bytes(field, value, value.length);
  }

  /** Writes the first {@code length} bytes. */
  public ProtoWriter bytes(int field, byte[] value, int length) {
    heading(field, length);
    reserve(length);
    System.arraycopy(value, 0, bytes, size, length);
    size += length;
    return this;
  }

  public ProtoWriter string(int field, String value) {
    return bytes(field, value.getBytes(UTF_8));
  }

  public ProtoWriter message(int field, ProtoWriter value) {
    return bytes(field, value.bytes, value.size);
  }

  public ProtoWriter fixed32(int field, int value) {
    varint((long) field << 3 | ProtoReader.FIXED32);
    reserve(4);
    Bytes.putInt(bytes, size, value);
    size += 4;
    return this;
  }

  /** Writes a field's tag and length, for bytes that follow from elsewhere. */
  public ProtoWriter heading(int field, int length) {
    varint((long) field << 3 | ProtoReader.BYTES);
    varint(length);
    return this;
  }

  private void varint(long value) {
    reserve(10);
    long left = value;
    for (; left >>> 7 != 0; left >>>= 7) {
      bytes[size++] = (byte) (left | 0x80);
    }
    bytes[size++] = (byte) left;
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      int needed = Limits.check("the size of a message", (long) size + more, Limits.MESSAGE_BYTES);
      bytes = Arrays.copyOf(bytes, Math.max(needed, size + size / 2));
    }
  }

  /** The message is the first {@link #size} bytes. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }
}

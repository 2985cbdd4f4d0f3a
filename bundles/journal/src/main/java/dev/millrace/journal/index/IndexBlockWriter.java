package dev.millrace.journal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Builds one {@link IndexBlock}. */
final class IndexBlockWriter {
  private ByteBuffer buffer = ByteBuffer.allocate(256);

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
    }
    return buffer;
  }

  int size() {
    return buffer.position();
  }

  IndexBlockWriter longs(long... values) {
    for (long value : values) {
      room(Long.BYTES).putLong(value);
    }
    return this;
  }

  /** Seven bits to a byte, the lowest first. */
  IndexBlockWriter varint(long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      room(1).put((byte) (rest | 0x80));
    }
    room(1).put((byte) rest);
    return this;
  }

  IndexBlockWriter flag(boolean value) {
    return varint(value ? 1 : 0);
  }

  IndexBlockWriter bytes(byte[] value) {
    varint(value.length).room(value.length).put(value);
    return this;
  }

  IndexBlockWriter text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  IndexBlockWriter rowId(RowId id) {
    return longs(id.nanos(), id.counter());
  }

  IndexBlockWriter timeline(Timeline timeline) {
    return text(timeline.name()).text(timeline.type().name());
  }

  IndexBlockWriter place(IndexBlock.Place place) {
    return varint(place.offset()).varint(place.length());
  }

  /**
   * Ends the block with a table by which {@link IndexBlock#find} finds its entries.
   *
   * @param entries for each, the hash of its key in the upper half and its position in the lower
   */
  IndexBlockWriter table(long[] entries) {
    Arrays.sort(entries);
    return longs(entries).longs(entries.length);
  }

  /** A row of a {@link #table}, for the entry that is written next. */
  long entry(String key) {
    return (long) key.hashCode() << 32 | size();
  }

  /** The content, and then its checksum. */
  byte[] finish() {
    CRC32C sum = new CRC32C();
    sum.update(buffer.duplicate().flip());
    room(Integer.BYTES).putInt((int) sum.getValue());
    byte[] block = new byte[size()];
    buffer.get(0, block);
    return block;
  }
}

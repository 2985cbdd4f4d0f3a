package dev.millrace.journal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads a checked piece of an index, as {@link IndexBlockWriter} wrote it. For one thread, but
 * {@link #at} makes another.
 */
final class IndexBlock {
  /** Where a block lies in its file. The length takes in its checksum. */
  record Place(long offset, int length) {}

  /** Asking for a file's size takes a system call, which is worth it only before a large read. */
  private static final int LARGE_BYTES = 1 << 20;

  private final ByteBuffer buffer;

  private IndexBlock(ByteBuffer buffer) {
    this.buffer = buffer;
  }

  /** Fails with a {@link BadIndexException} unless the block is whole and sound. */
  static IndexBlock read(ByteSource file, Place place) {
    byte[] bytes;
    try {
      require(
          place.offset >= 0
              && place.length >= Integer.BYTES
              && (place.length < LARGE_BYTES || place.length <= file.size()));
      bytes = new byte[place.length];
      if (file.stream(place.offset).readNBytes(bytes, 0, bytes.length) < bytes.length) {
        throw new BadIndexException();
      }
    } catch (IOException e) {
      throw new BadIndexException();
    }
    int size = bytes.length - Integer.BYTES;
    CRC32C sum = new CRC32C();
    sum.update(bytes, 0, size);
    if ((int) sum.getValue() != ByteBuffer.wrap(bytes).getInt(size)) {
      throw new BadIndexException();
    }
    return new IndexBlock(ByteBuffer.wrap(bytes, 0, size));
  }

  /** The same block, read from a position. */
  IndexBlock at(int position) {
    require(position >= 0 && position <= buffer.limit());
    return new IndexBlock(buffer.duplicate().position(position));
  }

  /** A checksum that fits does not prove that the writer was sound, so every read is checked. */
  static void require(boolean sound) {
    if (!sound) {
      throw new BadIndexException();
    }
  }

  int position() {
    return buffer.position();
  }

  boolean hasMore() {
    return buffer.hasRemaining();
  }

  long fixed() {
    require(buffer.remaining() >= Long.BYTES);
    return buffer.getLong();
  }

  long varint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      require(buffer.hasRemaining());
      byte next = buffer.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  boolean flag() {
    return varint() != 0;
  }

  byte[] bytes() {
    long length = varint();
    require(length >= 0 && length <= buffer.remaining());
    byte[] value = new byte[(int) length];
    buffer.get(value);
    return value;
  }

  String text() {
    return new String(bytes(), UTF_8);
  }

  RowId rowId() {
    return new RowId(fixed(), fixed());
  }

  Timeline timeline() {
    try {
      return new Timeline(text(), TimeType.valueOf(text()));
    } catch (IllegalArgumentException e) {
      throw new BadIndexException();
    }
  }

  Place place() {
    return new Place(varint(), (int) varint());
  }

  /** The number of entries in the table at its end. */
  int entryCount() {
    require(buffer.limit() >= Long.BYTES);
    long count = buffer.getLong(buffer.limit() - Long.BYTES);
    require(count >= 0 && count < buffer.limit() / Long.BYTES);
    return (int) count;
  }

  /** Finds the entry that begins with a key, and stands behind that key; null if there is none. */
  @Nullable IndexBlock find(String key) {
    int count = entryCount();
    int table = buffer.limit() - Long.BYTES * (count + 1);
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      if (buffer.getInt(table + Long.BYTES * middle) < key.hashCode()) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    for (; low < count && buffer.getInt(table + Long.BYTES * low) == key.hashCode(); low++) {
      IndexBlock entry = at(buffer.getInt(table + Long.BYTES * low + Integer.BYTES));
      if (entry.text().equals(key)) {
        return entry;
      }
    }
    return null;
  }
}

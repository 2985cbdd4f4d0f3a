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

  private final ByteBuffer buffer;

  private IndexBlock(ByteBuffer buffer) {
    this.buffer = buffer;
  }

  /** Fails with a {@link BadIndexException} unless the block is whole and sound. */
  static IndexBlock read(ByteSource file, Place place) {
    byte[] bytes = new byte[place.length];
    int size = bytes.length - Integer.BYTES;
    try {
      if (file.stream(place.offset).readNBytes(bytes, 0, bytes.length) < bytes.length) {
        throw new BadIndexException();
      }
    } catch (IOException e) {
      throw new BadIndexException();
    }
    CRC32C sum = new CRC32C();
    sum.update(bytes, 0, size);
    if ((int) sum.getValue() != ByteBuffer.wrap(bytes).getInt(size)) {
      throw new BadIndexException();
    }
    return new IndexBlock(ByteBuffer.wrap(bytes, 0, size));
  }

  /** The same block, read from a position. */
  IndexBlock at(int position) {
    return new IndexBlock(buffer.duplicate().position(position));
  }

  int position() {
    return buffer.position();
  }

  boolean hasMore() {
    return buffer.hasRemaining();
  }

  long fixed() {
    return buffer.getLong();
  }

  long varint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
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
    byte[] value = new byte[(int) varint()];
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
    return new Timeline(text(), TimeType.valueOf(text()));
  }

  Place place() {
    return new Place(varint(), (int) varint());
  }

  /** The number of entries in the table at its end. */
  int entryCount() {
    return (int) buffer.getLong(buffer.limit() - Long.BYTES);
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

package dev.millrace.bag.decode;

import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.Values;
import org.jspecify.annotations.Nullable;

/**
 * Reads the primitives of one ROS message after another. A value without a column is passed over.
 */
final class RosReader extends ByteReader {
  private final boolean ros1;
  private int origin;

  /** The greatest alignment less one, which is 0 where values are packed. */
  private int alignment;

  private boolean bigEndian;

  RosReader(boolean ros1) {
    super(new byte[0]);
    this.ros1 = ros1;
  }

  /**
   * Starts a message. In CDR, four bytes name the variant and byte order, and alignment is counted
   * from after them.
   */
  void begin(byte[] data, int at, int length) {
    reset(data, at, length);
    if (!ros1) {
      int head = take(4);
      int variant = data[head + 1];
      require(
          data[head] == 0 && (variant >> 1 == 0 || variant >> 1 == 3), "it is not in plain CDR");
      bigEndian = (variant & 1) == 0;
      alignment = variant < 2 ? 7 : 3;
      origin = position();
    }
  }

  /**
   * Checks that only padding is left. Anything more means that the definition is not the message's
   * own, so the decoded values would be wrong.
   */
  void finish() {
    int left = remaining();
    for (int i = take(left); i < position() && (ros1 || left > 3); i++) {
      require(!ros1 && array()[i] == 0, "it is longer than its definition allows");
    }
  }

  private int aligned(int width, long count) {
    int padding = (origin - position()) & (width - 1) & alignment;
    return take(padding + width * count) + padding;
  }

  long count() {
    int value = Bytes.getInt(array(), aligned(4, 1));
    return Integer.toUnsignedLong(bigEndian ? Integer.reverseBytes(value) : value);
  }

  void numbers(@Nullable ColumnBuilder column, int width, long count) {
    if (count == 0) {
      return;
    }
    int at = aligned(width, count);
    if (column == null) {
      return;
    } else if (bigEndian && width > 1) {
      for (int i = 0; i < count; i++) {
        column.addLong(
            Long.reverseBytes(Bytes.get(array(), at + i * width, width)) >> (64 - 8 * width));
      }
    } else if (count == 1 && width == 8) {
      column.addLong(Bytes.getLong(array(), at));
    } else {
      column.addPacked(array(), at, (int) count);
    }
  }

  void string(@Nullable ColumnBuilder column) {
    long bytes = count();
    int at = take(bytes);
    if (column != null) {
      column.addText(
          array(), at, (int) bytes - (!ros1 && bytes > 0 && array()[position() - 1] == 0 ? 1 : 0));
    }
  }

  /** ROS 2's usual middleware gives each UTF-16 unit four bytes. */
  void wideString(@Nullable ColumnBuilder column) {
    StringBuilder text = new StringBuilder();
    for (long left = count(); left > 0; left--) {
      long unit = count();
      require(unit <= Character.MAX_VALUE, "it has a wide string in an unknown form");
      text.append((char) unit);
    }
    if (column != null) {
      Values.add(column, text.toString());
    }
  }
}

package dev.millrace.chunk.arrow;

import java.nio.ByteBuffer;
import org.osgi.annotation.versioning.ConsumerType;

/** Hands a column's nodes and buffers to a subclass, in the order of an Arrow record batch. */
@ConsumerType
public abstract class BodyWriter {
  protected BodyWriter() {}

  protected abstract void node(int length, int nullCount);

  /** The buffer is read-only, and may be kept. */
  protected abstract void buffer(ByteBuffer bytes);

  /** Called for each view column, with the number of its data buffers. */
  protected abstract void variadicCount(int buffers);

  /** Called for each dictionary column, with its values, which belong in a batch of their own. */
  protected abstract void dictionary(Column values);

  public final void write(Column column) {
    DataType type = column.type;
    int length = column.length;
    node(length, type.layout == Layout.NULL ? length : column.nullCount);
    if (type.layout.hasValidity()) {
      int bytes = column.nullCount == 0 ? 0 : Bytes.bytesForBits(length);
      buffer(Column.window(column.validity, column.validityAt, bytes));
    }
    switch (type.layout) {
      case BITS, FIXED, DICTIONARY, SPARSE_UNION -> data(column);
      case BINARY, LIST -> {
        if (length == 0) {
          buffer(Column.window(new byte[type.width], 0, type.width));
        } else {
          offsets(column, length + 1);
        }
        if (type.layout == Layout.BINARY) {
          data(column);
        }
      }
      case VIEW, LIST_VIEW -> {
        offsets(column, length);
        data(column);
        if (type.layout == Layout.VIEW) {
          variadicCount(1);
        }
      }
      case DENSE_UNION -> {
        data(column);
        offsets(column, length);
      }
      case NULL, FIXED_LIST, STRUCT, RUN_ENDS -> {}
    }
    for (Column child : column.children) {
      if (type.layout == Layout.DICTIONARY) {
        dictionary(child);
      } else {
        write(child);
      }
    }
  }

  private void data(Column column) {
    buffer(Column.window(column.data, column.dataAt, column.dataBytes));
  }

  private void offsets(Column column, int count) {
    buffer(Column.window(column.offsets, column.offsetsAt, count * column.type.width));
  }
}

package dev.millrace.chunk.arrow;

import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import java.util.Objects;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Turns the buffers of an Arrow record batch into columns, without copying them. The input is not
 * trusted: each length, offset, dictionary key and UTF-8 text is checked first. A subclass says
 * where the buffers lie, in Arrow's depth-first order.
 */
@ConsumerType
public abstract class BodyReader {
  /** Null and run-end columns need no buffers, so a message's size does not bound their length. */
  private static final int MAX_LENGTH = 1 << 30;

  private final byte[] body;
  private final int bodyAt;
  private final int bodyBytes;
  private int nextNode;
  private int nextBuffer;
  private int nextView;

  /** The size of the buffer that {@link #takeBuffer} returned last. */
  private int takenBytes;

  /** The columns keep {@code body}, so nothing may write to it afterwards. */
  protected BodyReader(byte[] body, int at, int bytes) {
    this.body = body;
    this.bodyAt = Objects.checkFromIndexSize(at, bytes, body.length);
    this.bodyBytes = bytes;
  }

  protected abstract long nodeLength(int node);

  protected abstract long nodeNullCount(int node);

  protected abstract long bufferOffset(int buffer);

  protected abstract long bufferLength(int buffer);

  /** The number of data buffers of the batch's {@code view}th view column. */
  protected abstract long variadicCount(int view);

  /**
   * Returns the dictionary's values for a column of this type. The type's identity tells which
   * dictionary is meant, since two dictionaries may have equal types.
   */
  protected abstract Column dictionary(DataType type);

  /**
   * Reads the batch's next column.
   *
   * @throws MillraceException if the buffers are not a valid array of this type, or are too large
   */
  public final Column read(DataType type) {
    int node = nextNode++;
    int length = Limits.check("an array's length", nodeLength(node), MAX_LENGTH);
    int validityAt = 0;
    int nullCount = 0;
    if (type.layout.hasValidity()) {
      long declared = nodeNullCount(node);
      if (declared == 0) {
        nextBuffer++;
      } else {
        validityAt = takeBuffer(Bytes.bytesForBits(length));
        nullCount = length - Bytes.countBits(body, validityAt, length);
      }
    }
    if (type.layout == Layout.VIEW) {
      return readViews(type, length, nullCount, validityAt);
    }
    long values = (long) length * type.width;
    int offsetsAt =
        switch (type.layout) {
          case BINARY, LIST -> takeBuffer(length == 0 ? 0 : values + type.width);
          case LIST_VIEW -> takeBuffer(values);
          default -> -1;
        };
    long dataBytes =
        switch (type.layout) {
          case BITS -> Bytes.bytesForBits(length);
          case FIXED, DICTIONARY, LIST_VIEW -> values;
          case BINARY -> 0;
          case SPARSE_UNION, DENSE_UNION -> length;
          default -> -1;
        };
    int dataAt = dataBytes < 0 ? 0 : takeBuffer(dataBytes);
    if (type.layout == Layout.BINARY) {
      dataBytes = takenBytes;
    } else if (type.layout == Layout.DENSE_UNION) {
      offsetsAt = takeBuffer(values);
    }
    boolean single =
        type.layout == Layout.LIST
            && type.width == 4
            && nullCount == 0
            && Steps.areIn(body, offsetsAt, length);
    Column column =
        new Column(
            type,
            length,
            nullCount,
            nullCount == 0 ? Bytes.EMPTY : body,
            nullCount == 0 ? 0 : validityAt,
            single ? Steps.SHARED : offsetsAt < 0 ? Bytes.EMPTY : body,
            single ? 0 : Math.max(offsetsAt, 0),
            dataBytes < 0 ? Bytes.EMPTY : body,
            dataAt,
            (int) Math.max(dataBytes, 0),
            type.childTypes.length == 0 ? Column.NO_CHILDREN : readChildren(type));
    if (type.layout != Layout.FIXED) {
      ColumnChecks.check(column);
    }
    return column;
  }

  private Column[] readChildren(DataType type) {
    if (type.layout == Layout.DICTIONARY) {
      return new Column[] {dictionary(type)};
    }
    Column[] children = new Column[type.childTypes.length];
    for (int i = 0; i < children.length; i++) {
      children[i] = read(type.childTypes[i]);
    }
    return children;
  }

  /** Views are copied, so that they point into one buffer. */
  private Column readViews(DataType type, int length, int nullCount, int validityAt) {
    int viewsAt = takeBuffer(length * 16L);
    int buffers = Limits.check("a count of view buffers", variadicCount(nextView++), Limits.FIELDS);
    int firstBuffer = nextBuffer;
    ColumnBuilder copy = new ColumnBuilder(type);
    long total = 0;
    for (int i = 0; i < length; i++) {
      total +=
          isNull(nullCount, validityAt, i) ? 0 : Math.max(0, Bytes.getInt(body, viewsAt + i * 16));
    }
    Limits.check("the size of a view column", total, Limits.MESSAGE_BYTES);
    for (int i = 0; i < length; i++) {
      if (isNull(nullCount, validityAt, i)) {
        copy.addNull();
        continue;
      }
      int view = viewsAt + i * 16;
      int bytes = Bytes.getInt(body, view);
      int at = view + 4;
      ColumnChecks.require(bytes >= 0, type, "a negative length");
      if (bytes > Column.INLINE_BYTES) {
        int buffer = Bytes.getInt(body, view + 8);
        int offset = Bytes.getInt(body, view + 12);
        ColumnChecks.require(
            buffer >= 0 && buffer < buffers && offset >= 0, type, "a view outside its buffers");
        nextBuffer = firstBuffer + buffer;
        at = takeBuffer((long) offset + bytes) + offset;
      }
      ColumnChecks.require(
          !type.kind().isText() || Utf8.isValid(body, at, at + bytes), type, "invalid UTF-8");
      copy.addBytes(Column.window(body, at, bytes));
    }
    nextBuffer = firstBuffer + buffers;
    return copy.build();
  }

  private boolean isNull(int nullCount, int validityAt, int index) {
    return nullCount != 0 && !Bytes.getBit(body, validityAt, index);
  }

  /** Returns where the next buffer starts in the array. */
  private int takeBuffer(long neededBytes) {
    int buffer = nextBuffer++;
    long offset = bufferOffset(buffer);
    long bytes = bufferLength(buffer);
    if (offset < 0 || bytes < neededBytes || bytes > bodyBytes - offset) {
      throw badBuffer(buffer, offset, bytes, neededBytes);
    }
    takenBytes = (int) bytes;
    return bodyAt + (int) offset;
  }

  private MalformedDataException badBuffer(int buffer, long offset, long bytes, long needed) {
    return new MalformedDataException(
        "Arrow buffer %d has %d bytes at offset %d of a %d-byte body, and needs %d"
            .formatted(buffer, bytes, offset, bodyBytes, needed));
  }
}

package dev.millrace.chunk.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.error.Limits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds a column of any Arrow type, from single values or from ranges of other columns. The cost
 * of an append depends only on the new values. Only one thread at a time may use a builder.
 *
 * <p>Appended values are never overwritten, so a {@link #view} stays valid while the builder
 * continues. The last byte of a bitmap is shared with later values, but the bits that the view
 * reads do not change.
 */
public final class ColumnBuilder {
  private static final ColumnBuilder[] NO_CHILDREN = {};
  private static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - 16;

  final DataType type;
  final ColumnBuilder[] children;
  int length;
  int nullCount;

  /** Empty until the first null. */
  byte[] validity = Bytes.EMPTY;

  /** Never written to while it is {@link Steps#SHARED}. */
  byte[] offsets = Bytes.EMPTY;

  byte[] data = Bytes.EMPTY;
  int dataBytes;

  /** Of an unordered dictionary column, once it has values. */
  @Nullable DictionaryMerge merge;

  /**
   * Of an ordered dictionary column: its values, which are shared, since merging would mix them.
   */
  @Nullable Column dictionary;

  public ColumnBuilder(DataType type) {
    this.type = type;
    int count = type.childTypes.length;
    children = count == 0 ? NO_CHILDREN : new ColumnBuilder[count];
    for (int i = 0; i < count; i++) {
      children[i] = new ColumnBuilder(type.childTypes[i]);
    }
  }

  public int length() {
    return length;
  }

  /**
   * Whether values of a column, which must have the builder's type, can be appended. They cannot if
   * the column has a different ordered dictionary, or if dictionary keys or run ends might
   * overflow. An empty builder accepts any column.
   */
  public boolean accepts(Column source) {
    return type.alwaysMerges || ColumnCopy.acceptsEncoded(this, source);
  }

  /**
   * Appends the values from {@code from} up to {@code to}. The caller must check {@link #accepts}
   * first.
   */
  public void append(Column source, int from, int to) {
    ColumnCopy.append(this, source, from, to);
  }

  /** Appends one value of a column several times. The caller must check {@link #accepts} first. */
  public void repeat(Column source, int index, int times) {
    if (type.layout != Layout.FIXED || type.width != 8 || nullCount != 0 || source.isNull(index)) {
      for (int i = 0; i < times; i++) {
        append(source, index, index + 1);
      }
      return;
    }
    addRepeated(source.getLong(index), times);
  }

  /** Adds an integer or a time, or the bits of a float, several times. */
  public void addRepeated(long bits, int times) {
    if (nullCount != 0 || type.width != 8) {
      for (int i = 0; i < times; i++) {
        addLong(bits);
      }
      return;
    }
    reserveDense(times, 8);
    byte[] target = data;
    int end = dataBytes + 8 * times;
    for (int at = dataBytes; at < end; at += 8) {
      Bytes.putLong(target, at, bits);
    }
    dataBytes = end;
  }

  /**
   * Makes room for about as much as another column of this type holds, which saves growing step by
   * step.
   */
  public ColumnBuilder sizedLike(Column model) {
    data = grown(data, model.dataBytes);
    if (type.layout == Layout.LIST || type.layout == Layout.BINARY) {
      growOffsets((model.length + 1L) * type.width);
    }
    for (int i = 0; i < children.length; i++) {
      children[i].sizedLike(model.children[i]);
    }
    return this;
  }

  @SuppressWarnings("ReferenceEquality") // it is one array
  boolean sharesSteps() {
    return offsets == Steps.SHARED;
  }

  void growOffsets(long bytes) {
    offsets = grown(sharesSteps() ? Arrays.copyOf(offsets, 4 * length + 4) : offsets, bytes);
  }

  /** The bitmap is kept only from the first null on, so it may have to catch up. */
  void growValidity(int count) {
    int bytes = Bytes.bytesForBits(length + count);
    int known = nullCount == 0 ? firstUnsetBit() : length;
    validity = grown(validity, bytes);
    Bytes.setBits(validity, known, length);
  }

  /** In a bitmap without nulls, which is ones and then zeros: a position at or before the edge. */
  private int firstUnsetBit() {
    int full = Math.min(validity.length, length >>> 3);
    while (full > 0 && validity[full - 1] != -1) {
      full--;
    }
    return full << 3;
  }

  void growBits(int count) {
    dataBytes = Bytes.bytesForBits(length + count);
    data = grown(data, dataBytes);
  }

  void putData(byte[] source, int at, int bytes) {
    data = grown(data, (long) dataBytes + bytes);
    System.arraycopy(source, at, data, dataBytes, bytes);
    dataBytes += bytes;
  }

  void putData(ByteBuffer source) {
    int bytes = source.remaining();
    data = grown(data, (long) dataBytes + bytes);
    source.get(source.position(), data, dataBytes, bytes);
    dataBytes += bytes;
  }

  void putNumber(long value, int width) {
    data = grown(data, (long) dataBytes + width);
    Bytes.put(data, dataBytes, width, value);
    dataBytes += width;
  }

  void putOffset(int index, int value) {
    growOffsets((index + 1L) * type.width);
    Bytes.putInt(offsets, index * type.width, value);
  }

  void putView(int index, ByteBuffer value) {
    int bytes = value.remaining();
    putOffset(index, bytes);
    boolean inline = bytes <= Column.INLINE_BYTES;
    value.get(value.position(), offsets, index * 16 + 4, inline ? bytes : 4);
    if (!inline) {
      Bytes.putInt(offsets, index * 16 + 12, dataBytes);
      putData(value);
    }
  }

  /** Adds an integer, date or time. */
  public void addLong(long value) {
    putNumber(value, type.width);
    endValue(true);
  }

  /** Adds some integers or times, or the bits of some floats. */
  public void addLongs(long[] values, int from, int to) {
    if (nullCount != 0 || type.width != 8) {
      for (int i = from; i < to; i++) {
        addLong(values[i]);
      }
      return;
    }
    reserveDense(to - from, 8);
    ByteBuffer.wrap(data, dataBytes, 8 * (to - from))
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .put(values, from, to - from);
    dataBytes += 8 * (to - from);
  }

  /**
   * Adds {@code count} 16-byte values, such as row ids, whose second half counts up from {@code
   * second}. The column must have no nulls.
   */
  public void addSeries(long first, long second, int count) {
    reserveDense(count, 16);
    LongBuffer target = ByteBuffer.wrap(data, dataBytes, 16 * count).asLongBuffer();
    long[] halves = new long[2 * Math.min(count, Column.BULK)];
    Arrays.fill(halves, first);
    for (int start = 0; start < count; start += Column.BULK) {
      int size = Math.min(Column.BULK, count - start);
      for (int i = 0; i < size; i++) {
        halves[2 * i + 1] = second + start + i;
      }
      target.put(halves, 0, 2 * size);
    }
    dataBytes += 16 * count;
  }

  private void reserveDense(int count, int width) {
    if (nullCount != 0 || type.layout != Layout.FIXED || type.width != width) {
      throw new IllegalStateException("the column has nulls, or is of " + type);
    }
    data = grown(data, dataBytes + (long) count * width);
    length += count;
  }

  /** Adds numbers as their little-endian bytes, to a column that has no nulls. */
  public void addPacked(ByteBuffer numbers) {
    int count = numbers.remaining() / type.width;
    reserveDense(count, type.width);
    numbers.get(numbers.position(), data, dataBytes, count * type.width);
    dataBytes += count * type.width;
  }

  /**
   * Ends {@code count} fixed-size lists at once, whose items have been added. The column must have
   * no nulls.
   */
  public void endFixedLists(int count) {
    if (type.layout != Layout.FIXED_LIST
        || nullCount != 0
        || children[0].length != ((long) length + count) * type.width) {
      throw new IllegalArgumentException(type + " takes " + type.width + " items per value");
    }
    length += count;
  }

  /**
   * Makes room for {@code count} values in all, if the type has a fixed size. Returns the capacity
   * of the value buffer in bytes.
   */
  public long reserve(int count) {
    if (type.layout == Layout.FIXED) {
      data = grown(data, (long) count * type.width);
    }
    return type.layout == Layout.FIXED_LIST && type.width <= 16
        ? children[0].reserve(count * type.width)
        : data.length;
  }

  /** Adds a float32 or float64. */
  public void addDouble(double value) {
    addLong(
        type.width == 8
            ? Double.doubleToRawLongBits(value)
            : Float.floatToRawIntBits((float) value));
  }

  /** Adds a 16-byte value as two big-endian halves. */
  public void addHalves(long first, long second) {
    putNumber(Long.reverseBytes(first), 8);
    putNumber(Long.reverseBytes(second), 8);
    endValue(true);
  }

  public void addBoolean(boolean value) {
    growBits(1);
    if (value) {
      Bytes.setBit(data, length);
    }
    endValue(true);
  }

  /** Adds a text, binary or fixed-width value, which must be valid for the type. */
  void addBytes(ByteBuffer value) {
    if (type.layout == Layout.VIEW) {
      putView(length, value);
    } else {
      putData(value);
    }
    endValue(true);
  }

  /** Adds text from its UTF-8 bytes. Invalid bytes become replacement characters. */
  public void addText(byte[] source, int at, int bytes) {
    if (!Utf8.isValid(source, at, at + bytes)) {
      Values.add(this, new String(source, at, bytes, UTF_8));
    } else if (type.layout == Layout.BINARY) {
      putData(source, at, bytes);
      endValue(true);
    } else {
      addBytes(ByteBuffer.wrap(source, at, bytes));
    }
  }

  /** Adds {@code count} numbers from their little-endian bytes. The column must have no nulls. */
  public void addPacked(byte[] source, int at, int count) {
    reserveDense(count, type.width);
    System.arraycopy(source, at, data, dataBytes, count * type.width);
    dataBytes += count * type.width;
  }

  /** The builder of a struct's field. Add one value to each, and then call {@link #endStruct}. */
  public ColumnBuilder field(int index) {
    return children[index];
  }

  /** Ends a struct whose fields were added since the last one ended. */
  public void endStruct() {
    for (ColumnBuilder child : children) {
      if (child.length != length + 1) {
        throw new IllegalArgumentException(type + " takes one value for each field");
      }
    }
    endValue(true);
  }

  /** The builder of a list's items. Add to it, and then call {@link #endList}. */
  public ColumnBuilder items() {
    return children[0];
  }

  /** Ends a list whose items were added since the last one ended. */
  public void endList() {
    if (type.layout == Layout.FIXED_LIST && children[0].length != (length + 1L) * type.width) {
      throw new IllegalArgumentException(type + " takes " + type.width + " items per value");
    }
    endValue(true);
  }

  public void addNull() {
    addBlank(false);
  }

  /** Adds a value of zeros, which stands under a null and in a sparse union's other variants. */
  void addBlank(boolean valid) {
    switch (type.layout) {
      case NULL, BINARY, LIST, LIST_VIEW -> {}
      case BITS -> growBits(1);
      case FIXED -> putData(new byte[type.width], 0, type.width);
      case VIEW -> putOffset(length, 0);
      case FIXED_LIST -> {
        for (int i = 0; i < type.width; i++) {
          children[0].addBlank(true);
        }
      }
      case STRUCT -> {
        for (ColumnBuilder child : children) {
          child.addBlank(true);
        }
      }
      case SPARSE_UNION, DENSE_UNION -> {
        beginVariant(0).addBlank(valid);
      }
      case DICTIONARY, RUN_ENDS ->
          throw new IllegalArgumentException(type + " can only be copied from a column");
    }
    endValue(valid);
  }

  /** Starts a union's value, and returns the builder that must get it. */
  ColumnBuilder beginVariant(int variant) {
    putNumber(type.typeId(variant), 1);
    if (type.layout == Layout.DENSE_UNION) {
      putOffset(length, children[variant].length);
    } else {
      for (int i = 0; i < children.length; i++) {
        if (i != variant) {
          children[i].addBlank(true);
        }
      }
    }
    return children[variant];
  }

  /** Counts one value whose bytes or children are in place. */
  void endValue(boolean valid) {
    if (type.layout == Layout.BINARY || type.layout == Layout.LIST) {
      putOffset(length + 1, type.layout == Layout.LIST ? children[0].length : dataBytes);
    } else if (type.layout == Layout.LIST_VIEW) {
      int start = length == 0 ? 0 : view().end(length - 1);
      putOffset(length, start);
      putNumber(children[0].length - start, type.width);
    }
    if ((!valid || nullCount != 0) && type.layout.hasValidity()) {
      growValidity(1);
      if (valid) {
        Bytes.setBit(validity, length);
      } else {
        nullCount++;
      }
    }
    length++;
  }

  private static byte[] grown(byte[] array, long bytes) {
    return bytes <= array.length ? array : regrown(array, bytes);
  }

  private static byte[] regrown(byte[] array, long bytes) {
    Limits.check("a column's size", bytes, MAX_ARRAY_BYTES);
    long wanted =
        Math.max(
            bytes, (long) array.length + (array.length < 4096 ? array.length : array.length >> 1));

    return Arrays.copyOf(array, (int) Math.min((wanted + 7) & -8, MAX_ARRAY_BYTES));
  }

  /** The values so far, sharing the builder's arrays. */
  public Column view() {
    return column(false);
  }

  /** The values so far, in arrays with no spare room. */
  public Column build() {
    return column(true);
  }

  private Column column(boolean exact) {
    Column[] built = children.length == 0 ? Column.NO_CHILDREN : new Column[children.length];
    for (int i = 0; i < built.length; i++) {
      built[i] = dictionary != null ? dictionary : children[i].column(exact);
    }
    byte[] bitmap = nullCount == 0 && exact ? Bytes.EMPTY : validity;
    return new Column(
        type,
        length,
        nullCount,
        exact ? trimmed(bitmap, Bytes.bytesForBits(length)) : bitmap,
        0,
        exact && !sharesSteps() ? trimmed(offsets, (length + 1L) * type.width) : offsets,
        0,
        exact ? trimmed(data, dataBytes) : data,
        0,
        dataBytes,
        built);
  }

  private static byte[] trimmed(byte[] array, long bytes) {
    return array.length - bytes < 8 ? array : Arrays.copyOf(array, (int) bytes);
  }

  /** The heap that the builder takes beyond a current {@link #view}. */
  public long overheadBytes() {
    long bytes = Footprint.object(7, 12) + (merge == null ? 0 : merge.heapBytes());
    for (ColumnBuilder child : children) {
      bytes += child.overheadBytes();
    }
    return children.length == 0 ? bytes : bytes + Footprint.references(children.length);
  }
}

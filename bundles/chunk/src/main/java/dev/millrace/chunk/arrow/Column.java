package dev.millrace.chunk.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.error.Limits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An immutable, valid Arrow array in heap memory, safe to share between threads and to keep. It
 * comes from a {@link BodyReader} or a {@link ColumnBuilder}.
 *
 * <p>The getters do not look at validity: ask {@link #isNull} first. {@link Values#get} reads any
 * type as Java objects.
 */
public final class Column {
  /**
   * How many values to copy into an array at a time. Code that is not yet optimised reads an array
   * much faster than it reads bytes.
   */
  public static final int BULK = 256;

  /*
   * Each buffer is a window on an array that may hold more: the rest of a message, or the rows that
   * a builder appended later.
   *
   *   layout        offsets           data        children
   *   BITS, FIXED   -                 values      -
   *   BINARY        length + 1        bytes       -
   *   VIEW          views, 16 bytes   bytes       -            (long views all name buffer 0)
   *   LIST          length + 1        -           items
   *   LIST_VIEW     offsets           sizes       items
   *   unions        if dense          type ids    variants
   *   DICTIONARY    -                 keys        values
   *   RUN_ENDS      -                 -           ends, values
   */
  static final Column[] NO_CHILDREN = {};

  /** The longest value that a view holds in itself. */
  static final int INLINE_BYTES = 12;

  final DataType type;
  final int length;

  /** The zeros in {@link #validity}, which is not read when there are none. */
  final int nullCount;

  final byte[] validity;
  final int validityAt;
  final byte[] offsets;
  final int offsetsAt;
  final byte[] data;
  final int dataAt;
  final int dataBytes;
  final Column[] children;

  Column(
      DataType type,
      int length,
      int nullCount,
      byte[] validity,
      int validityAt,
      byte[] offsets,
      int offsetsAt,
      byte[] data,
      int dataAt,
      int dataBytes,
      Column[] children) {
    this.type = type;
    this.length = length;
    this.nullCount = nullCount;
    this.validity = validity;
    this.validityAt = validityAt;
    this.offsets = offsets;
    this.offsetsAt = offsetsAt;
    this.data = data;
    this.dataAt = dataAt;
    this.dataBytes = dataBytes;
    this.children = children;
  }

  public DataType type() {
    return type;
  }

  public int length() {
    return length;
  }

  /** Counts the column's own validity bits, which null, union and run-end types lack. */
  public int nullCount() {
    return nullCount;
  }

  /** Reads the column's own validity bit, which null, union and run-end types lack. */
  public boolean isNull(int index) {
    return nullCount != 0 && !Bytes.getBit(validity, validityAt, Objects.checkIndex(index, length));
  }

  public boolean getBoolean(int index) {
    return Bytes.getBit(data, dataAt, Objects.checkIndex(index, length));
  }

  /** An integer, date, time or dictionary key. A uint64 above 2^63 comes back negative. */
  public long getLong(int index) {
    return type.width == 8 ? Bytes.getLong(data, at(index, 8)) : getNarrow(index);
  }

  private int at(int index, int width) {
    return dataAt + Objects.checkIndex(index, length) * width;
  }

  private long getNarrow(int index) {
    int width = type.width;
    long value = Bytes.get(data, at(index, width), width);
    TypeKind kind = type.layout == Layout.DICTIONARY ? type.keyKind() : type.kind();
    return kind.isUnsigned() ? value & ((1L << (8 * width)) - 1) : value;
  }

  /** A float or an integer. */
  public double getDouble(int index) {
    return type.kind() == TypeKind.FLOAT64
        ? Double.longBitsToDouble(getLong(index))
        : convert(index);
  }

  private double convert(int index) {
    long bits = getLong(index);
    return switch (type.kind()) {
      case FLOAT32 -> Float.intBitsToFloat((int) bits);
      case FLOAT16 -> halfToDouble((int) bits);
      case UINT64 -> bits < 0 ? (double) bits + 0x1p64 : (double) bits;
      default -> (double) bits;
    };
  }

  private static double halfToDouble(int bits) {
    int exponent = (bits >> 10) & 31;
    int fraction = bits & 1023;
    double magnitude;
    if (exponent == 31) {
      magnitude = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    } else {
      int whole = exponent == 0 ? 0 : 1024;
      magnitude = Math.scalb((double) (whole + fraction), Math.max(exponent, 1) - 25);
    }
    return (bits & 0x8000) == 0 ? magnitude : -magnitude;
  }

  /**
   * In a column of booleans or fixed-width values, returns the first index at or after {@code from}
   * whose value has any bit set. Returns the column's length if there is none.
   */
  public int nextNonZero(int from) {
    if (type.layout != Layout.BITS) {
      return (Bytes.nextNonZero(data, dataAt + from * type.width, dataAt + dataBytes) - dataAt)
          / type.width;
    }
    int index = from;
    while (index < length && !getBoolean(index)) {
      index =
          Math.max(
              index + 1,
              8 * (Bytes.nextNonZero(data, dataAt + (index >>> 3), dataAt + dataBytes) - dataAt));
    }
    return Math.min(index, length);
  }

  /** Half of a 16-byte value, read big-endian: {@code half} is 0 or 1. */
  public long getHalf(int index, int half) {
    return Bytes.getBigEndianLong(data, at(index, 16) + half * 8);
  }

  /** The bytes of a text, binary or fixed-width value, read-only and little-endian. */
  public ByteBuffer getBytes(int index) {
    Objects.checkIndex(index, length);
    if (type.layout == Layout.BINARY) {
      return window(data, dataAt + offset(index), offset(index + 1) - offset(index));
    }
    if (type.layout == Layout.VIEW) {
      int view = offsetsAt + index * 16;
      int bytes = Bytes.getInt(offsets, view);
      return bytes <= INLINE_BYTES
          ? window(offsets, view + 4, bytes)
          : window(data, dataAt + Bytes.getInt(offsets, view + 12), bytes);
    }
    return window(data, dataAt + index * type.width, type.width);
  }

  /**
   * The bytes of a range of values, if they have a fixed width and none is null; otherwise null.
   */
  public @Nullable ByteBuffer getPlainBytes(int from, int to) {
    Objects.checkFromToIndex(from, to, length);
    return type.layout != Layout.FIXED || nullCount > 0
        ? null
        : window(data, dataAt + from * type.width, (to - from) * type.width);
  }

  /** Copies both big-endian halves of some 16-byte values. */
  public void getHalves(int from, int count, long[] target) {
    Objects.checkFromIndexSize(from, count, length);
    ByteBuffer.wrap(data, dataAt + 16 * from, 16 * count).asLongBuffer().get(target, 0, 2 * count);
  }

  public String getString(int index) {
    ByteBuffer bytes = getBytes(index);
    byte[] copy = new byte[bytes.remaining()];
    bytes.get(copy);
    return new String(copy, UTF_8);
  }

  static ByteBuffer window(byte[] array, int at, int bytes) {
    return ByteBuffer.wrap(array, at, bytes)
        .slice()
        .asReadOnlyBuffer()
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  public Column child(int index) {
    return children[index];
  }

  /** Where the items of a list of any kind begin in {@code child(0)}. */
  public int start(int index) {
    Objects.checkIndex(index, length);
    return type.layout == Layout.FIXED_LIST ? index * type.width : offset(index);
  }

  /** Where the items of a list of any kind end in {@code child(0)}, exclusive. */
  public int end(int index) {
    Objects.checkIndex(index, length);
    return switch (type.layout) {
      case FIXED_LIST -> (index + 1) * type.width;
      case LIST_VIEW -> offset(index) + Bytes.getInt(data, dataAt + index * type.width);
      default -> offset(index + 1);
    };
  }

  /** Validation has shown that 64-bit offsets fit in their low half. */
  int offset(int index) {
    return Bytes.getInt(offsets, offsetsAt + index * type.width);
  }

  /** The child that holds a union's value. */
  public int variant(int index) {
    return type.childOf(data[dataAt + index]);
  }

  /** Where a union's value lies in its variant. */
  public int variantIndex(int index) {
    return type.layout == Layout.DENSE_UNION ? offset(index) : index;
  }

  /** One value of a column. */
  public record Slot(Column column, int index) {}

  /**
   * Follows any dictionary or run-end encoding to the column and index that hold a value. Returns
   * null if the value is null.
   */
  public @Nullable Slot resolve(int index) {
    Objects.checkIndex(index, length);
    if (isNull(index)) {
      return null;
    }
    return switch (type.layout) {
      case NULL -> null;
      case DICTIONARY -> children[0].resolve((int) getLong(index));
      case RUN_ENDS -> children[1].resolve(run(index));
      default -> new Slot(this, index);
    };
  }

  /** The run of a run-end encoded column that holds a value. */
  int run(int index) {
    int low = 0;
    int high = children[0].length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (children[0].getLong(middle) <= index) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Whether each list from {@code from} up to {@code to} has exactly one item, or is null and has
   * no items. The column must be of a list type with ordinary offsets, not a view or a fixed-size
   * list.
   */
  public boolean hasListsOfOne(int from, int to) {
    for (int index = hasSharedSteps() ? to : from; index < to; index++) {
      if (offset(index + 1) - offset(index) != (isNull(index) ? 0 : 1)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns a run-end encoded column of the type {@code runs}, with this column as its values.
   * {@code ends} is an int32 column that gives the row before which each value's run ends.
   */
  public Column inRuns(DataType runs, Column ends) {
    if (runs.layout != Layout.RUN_ENDS
        || !runs.childTypes[0].equals(ends.type)
        || !runs.childTypes[1].equals(type)
        || ends.length != length) {
      throw new IllegalArgumentException("these are no runs of " + runs);
    }
    return new Column(
        runs,
        length == 0 ? 0 : (int) ends.getLong(length - 1),
        0,
        Bytes.EMPTY,
        0,
        Bytes.EMPTY,
        0,
        Bytes.EMPTY,
        0,
        0,
        new Column[] {ends, this});
  }

  /** Wraps each value in a list of one, without copying. */
  public Column wrappedInLists(DataType listType) {
    if (listType.kind() != TypeKind.LIST || !listType.element().equals(type)) {
      throw new IllegalArgumentException(listType + " is no list of " + type);
    }
    byte[] steps = length <= Steps.MAX_LENGTH ? Steps.SHARED : Steps.upTo(length);
    Column[] items = {this};
    return new Column(listType, length, 0, Bytes.EMPTY, 0, steps, 0, Bytes.EMPTY, 0, 0, items);
  }

  /** {@link #bits} in whole bytes. */
  public long bytes(int from, int to) {
    return (bits(from, to) + 7) >>> 3;
  }

  /**
   * The size in bits of the values from {@code from} up to {@code to}, without validity bitmaps and
   * dictionaries. Every value counts as at least one bit, so a limit on this size also limits every
   * length. Except for run-end encoded columns, the size is a sum over the values, so the total is
   * the same however the values are divided into chunks.
   */
  public long bits(int from, int to) {
    long count = (long) to - from;
    if (count == 0) {
      return 0;
    }
    long own = 8 * count * type.width;
    return switch (type.layout) {
      case NULL, BITS -> count;
      case FIXED, DICTIONARY -> Math.max(own, count);
      case BINARY -> own + 8L * (offset(to) - offset(from));
      case LIST -> own + children[0].bits(offset(from), offset(to));
      case FIXED_LIST -> Math.max(count, children[0].bits(from * type.width, to * type.width));
      case STRUCT -> Math.max(count, childBits(from, to));
      case SPARSE_UNION -> 8 * count + childBits(from, to);
      case RUN_ENDS -> count + childBits(run(from), run(to - 1) + 1);
      case VIEW, LIST_VIEW, DENSE_UNION -> scatteredBits(from, to);
    };
  }

  private long childBits(int from, int to) {
    long bits = 0;
    for (Column child : children) {
      bits += child.bits(from, to);
    }
    return bits;
  }

  /** These values may all point at the same bytes, so counting stops beyond a message's limit. */
  private long scatteredBits(int from, int to) {
    long bits = 0;
    for (int i = from; i < to && bits <= 8L * Limits.MESSAGE_BYTES; i++) {
      if (type.layout == Layout.DENSE_UNION) {
        bits += 40 + children[variant(i)].bits(offset(i), offset(i) + 1);
      } else if (type.layout == Layout.LIST_VIEW) {
        bits += 16L * type.width + children[0].bits(start(i), end(i));
      } else {
        int size = Bytes.getInt(offsets, offsetsAt + i * 16);
        bits += 8 * (size > INLINE_BYTES ? 16L + size : 16);
      }
    }
    return bits;
  }

  /** All the heap that this column keeps alive, except for its type. */
  public long heapBytes() {
    return heapBytesBeside(this) + arrayBytes(data, Bytes.EMPTY);
  }

  /**
   * Like {@link #heapBytes}, but without the array that this column shares with a column that was
   * already counted. Columns that were read from one message share its body.
   */
  public long heapBytesBeside(Column counted) {
    long bytes =
        Footprint.object(5, 24)
            + arrayBytes(validity, counted.data)
            + (hasSharedSteps() ? 0 : arrayBytes(offsets, counted.data))
            + arrayBytes(data, counted.data);
    for (Column child : children) {
      bytes += child.heapBytesBeside(counted);
    }
    return children.length == 0 ? bytes : bytes + Footprint.references(children.length);
  }

  private static long arrayBytes(byte[] array, byte[] counted) {
    return array == counted || array.length == 0 ? 0 : Footprint.array(array.length);
  }

  @SuppressWarnings("ReferenceEquality") // it is one array
  boolean hasSharedSteps() {
    return offsets == Steps.SHARED;
  }
}

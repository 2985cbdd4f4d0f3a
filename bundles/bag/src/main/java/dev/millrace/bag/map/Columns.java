package dev.millrace.bag.map;

import static java.util.Objects.requireNonNull;

import dev.millrace.bag.decode.Decoder;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds fields in columns of decoded messages, and builds new columns from them. A field that is
 * missing or has an unsuitable type throws {@link MalformedDataException}.
 */
final class Columns {
  static final String[] XYZ = {"x", "y", "z"};
  static final String[] XYZW = {"x", "y", "z", "w"};

  private Columns() {}

  /**
   * Finds a field by a path with dots. Case is ignored, since ROS 1 has {@code K} where ROS 2 has
   * {@code k}.
   */
  static Column at(Column struct, String path) {
    int dot = path.indexOf('.');
    String name = dot < 0 ? path : path.substring(0, dot);
    List<Field> fields =
        struct.type().kind() == TypeKind.STRUCT ? struct.type().children() : List.of();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equalsIgnoreCase(name)) {
        return dot < 0 ? struct.child(i) : at(struct.child(i), path.substring(dot + 1));
      }
    }
    throw new MalformedDataException("it has no field '" + name + "'");
  }

  static boolean has(Column struct, String name) {
    return struct.type().children().stream().anyMatch(field -> field.name().equals(name));
  }

  private static Column checked(Column column, boolean fits, String wanted) {
    if (!fits) {
      throw new MalformedDataException(
          "it has a field of " + column.type() + " where " + wanted + " belongs");
    }
    return column;
  }

  static Column numeric(Column column) {
    return checked(
        column, column.type().kind().isInteger() || column.type().kind().isFloat(), "a number");
  }

  /** A column of whole numbers. For a Protobuf enum, it is the column of the enum's values. */
  static Column whole(Column column) {
    return has(column, "value")
        ? whole(at(column, "value"))
        : checked(column, column.type().kind().isInteger(), "a whole number");
  }

  static Column text(Column column) {
    return checked(column, column.type().kind() == TypeKind.UTF8, "text");
  }

  static Column items(Column lists) {
    return checked(lists, lists.type().kind() == TypeKind.LIST, "a list").child(0);
  }

  static boolean flag(Column column, int row) {
    return column.type().kind() == TypeKind.BOOL
        ? column.getBoolean(row)
        : whole(column).getLong(row) != 0;
  }

  static ByteBuffer bytes(Column blobs, int row) {
    return requireNonNull(
        checked(blobs, blobs.type().equals(Decoder.BLOB), "bytes")
            .child(0)
            .getPlainBytes(blobs.start(row), blobs.end(row)));
  }

  static Column packed(DataType type, byte[] values) {
    ColumnBuilder column = new ColumnBuilder(type);
    column.addPacked(values, 0, values.length / type.size());
    return column.view();
  }

  /**
   * Builds a column from Java objects. That is slow for each row, so it suits values that are rare
   * or large.
   */
  static Column of(DataType type, int count, IntFunction<@Nullable Object> values) {
    ColumnBuilder column = new ColumnBuilder(type);
    for (int i = 0; i < count; i++) {
      Values.add(column, values.apply(i));
    }
    return column.view();
  }

  static Column texts(Column column, UnaryOperator<String> change) {
    return of(
        text(column).type(),
        column.length(),
        row -> column.isNull(row) ? null : change.apply(column.getString(row)));
  }

  /** Some fields of each row in turn, as floats of one type. */
  static byte[] interleaved(DataType floats, Column struct, String... paths) {
    int width = floats.size();
    byte[] values =
        new byte
            [Limits.check(
                "a column's size",
                (long) struct.length() * paths.length * width,
                Limits.MESSAGE_BYTES)];
    for (int k = 0; k < paths.length; k++) {
      Column field = numeric(at(struct, paths[k]));
      for (int row = 0, at = k * width, step = paths.length * width;
          at < values.length;
          row++, at += step) {
        if (width == 8) {
          Bytes.putLong(values, at, Double.doubleToRawLongBits(field.getDouble(row)));
        } else {
          Bytes.putInt(values, at, Float.floatToRawIntBits((float) field.getDouble(row)));
        }
      }
    }
    return values;
  }

  static Column vectors(DataType type, Column struct, String... paths) {
    ColumnBuilder column = new ColumnBuilder(type);
    column
        .items()
        .addPacked(interleaved(type.element(), struct, paths), 0, struct.length() * paths.length);
    column.endFixedLists(struct.length());
    return column.view();
  }

  /** A list of doubles for each row, of some of its fields. */
  static Column scalars(Column struct, String... paths) {
    ColumnBuilder lists = new ColumnBuilder(Specs.SCALARS.type());
    byte[] values = interleaved(Specs.SCALARS.type().element(), struct, paths);
    lists.items().reserve(struct.length() * paths.length);
    for (int row = 0; row < struct.length(); row++) {
      lists.items().addPacked(values, 8 * row * paths.length, paths.length);
      lists.endList();
    }
    return lists.view();
  }

  /** Numbers or flags as doubles. */
  static Column doubles(Column column) {
    if (column.type().kind() == TypeKind.FLOAT64) {
      return column;
    }
    ColumnBuilder doubles = new ColumnBuilder(DataType.of(TypeKind.FLOAT64));
    for (int i = 0; i < column.length(); i++) {
      if (column.isNull(i)) {
        doubles.addNull();
      } else {
        doubles.addDouble(
            column.type().kind() != TypeKind.BOOL
                ? numeric(column).getDouble(i)
                : column.getBoolean(i) ? 1 : 0);
      }
    }
    return doubles.view();
  }

  /** Lists of the same lengths as {@code lists}, filled with other items. */
  @SuppressWarnings("ReferenceEquality") // a shortcut
  static Column relisted(Column lists, Column items) {
    if (items == items(lists) && lists.type().equals(DataType.listOf(items.type()))) {
      return lists;
    }
    ColumnBuilder column = new ColumnBuilder(DataType.listOf(items.type()));
    for (int row = 0; row < lists.length(); row++) {
      column.items().append(items, lists.start(row), lists.end(row));
      column.endList();
    }
    return column.view();
  }

  /** Rows of bytes without the padding at their ends. */
  static byte[] unpadded(ByteBuffer padded, long rows, long step, long used) {
    byte[] plain = new byte[(int) (rows * used)];
    for (int row = 0; row < rows; row++) {
      padded.get(padded.position() + (int) (row * step), plain, (int) (row * used), (int) used);
    }
    return plain;
  }

  /**
   * A struct's field, made null wherever the struct is null. The field holds zeros in those rows,
   * which would otherwise be plotted as readings.
   */
  static Column nullWith(Column field, Column struct) {
    if (struct.nullCount() == 0) {
      return field;
    }
    ColumnBuilder column = new ColumnBuilder(field.type());
    for (int row = 0; row < field.length(); row++) {
      if (struct.isNull(row)) {
        column.addNull();
      } else {
        column.append(field, row, row + 1);
      }
    }
    return column.view();
  }
}

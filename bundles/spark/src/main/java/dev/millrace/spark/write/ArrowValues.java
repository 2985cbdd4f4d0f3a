package dev.millrace.spark.write;

import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.spark.SparkTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Adds Spark's values to Arrow columns of the types that {@link ArrowTypes} gives. */
final class ArrowValues {
  private ArrowValues() {}

  /** Appends one value. The common types are copied without allocating. */
  static void add(
      ColumnBuilder target,
      DataType to,
      SpecializedGetters row,
      int place,
      org.apache.spark.sql.types.DataType from) {
    if (row.isNullAt(place) && !isUnion(to)) {
      target.addNull();
    } else if (to.kind() == TypeKind.FLOAT64) {
      target.addDouble(row.getDouble(place));
    } else if (to.kind() == TypeKind.FLOAT32) {
      target.addDouble(row.getFloat(place));
    } else if (to.kind() == TypeKind.INT64) {
      target.addLong(row.getLong(place));
    } else if (from instanceof ArrayType array
        && (to.kind() == TypeKind.LIST || to.kind() == TypeKind.FIXED_LIST)) {
      ArrayData items = row.getArray(place);
      for (int i = 0; i < items.numElements(); i++) {
        add(target.items(), to.element(), items, i, array.elementType());
      }
      target.endList();
    } else if (from.equals(DataTypes.BinaryType)
        && (to.kind() == TypeKind.LIST || to.kind() == TypeKind.FIXED_LIST)) {
      target.items().addPacked(ByteBuffer.wrap(row.getBinary(place)));
      target.endList();
    } else {
      Values.add(target, get(to, row, place, from));
    }
  }

  private static boolean isUnion(DataType type) {
    return type.kind() == TypeKind.DENSE_UNION || type.kind() == TypeKind.SPARSE_UNION;
  }

  /** Converts a value to the Java object that {@link Values#add} takes. */
  private static @Nullable Object get(
      DataType to, SpecializedGetters row, int place, org.apache.spark.sql.types.DataType from) {
    if (row.isNullAt(place)) {
      return isUnion(to) ? nullOf(to) : null;
    } else if (from instanceof MapType map) {
      MapData entries = row.getMap(place);
      List<Field> parts = to.element().children();
      return IntStream.range(0, entries.numElements())
          .mapToObj(
              i -> {
                Map<String, @Nullable Object> entry = new HashMap<>();
                entry.put("key", get(parts.get(0).type(), entries.keyArray(), i, map.keyType()));
                entry.put(
                    "value", get(parts.get(1).type(), entries.valueArray(), i, map.valueType()));
                return entry;
              })
          .toList();
    } else if (from instanceof StructType struct) {
      return fields(to, row.getStruct(place, struct.size()), struct);
    } else if (from instanceof ArrayType array) {
      ArrayData items = row.getArray(place);
      return IntStream.range(0, items.numElements())
          .<@Nullable Object>mapToObj(i -> get(to.element(), items, i, array.elementType()))
          .toList();
    }
    Object value = row.get(place, from);
    return switch (to.kind()) {
      case UTF8 -> value.toString();
      case UINT64 -> ((Decimal) value).toJavaBigInteger();
      case FLOAT16 -> littleEndian(BigInteger.valueOf(half((Float) value)), 2);
      case DECIMAL ->
          littleEndian(
              new BigDecimal(value.toString()).setScale(to.scale()).unscaledValue(), to.size());
      case DATE64 -> TimeUnit.DAYS.toMillis((Integer) value);
      case TIMESTAMP, DURATION, TIME ->
          from.equals(DataTypes.LongType) ? value : (Object) exactly((Long) value, to.unit());
      case LIST, FIXED_LIST -> {
        ColumnBuilder bytes = new ColumnBuilder(to.element());
        bytes.addPacked(ByteBuffer.wrap((byte[]) value));
        yield bytes.view();
      }
      default -> value;
    };
  }

  private static Values.Variant nullOf(DataType union) {
    List<String> names = union.children().stream().map(Field::name).toList();
    return new Values.Variant(names.get(Math.max(0, names.indexOf(SparkTypes.NULL_VARIANT))), null);
  }

  private static Object fields(DataType to, InternalRow row, StructType from) {
    Map<String, @Nullable Object> values = new HashMap<>();
    for (Field field : to.children()) {
      int place = List.of(from.fieldNames()).indexOf(field.name());
      if (place >= 0 && !(isUnion(to) && row.isNullAt(place))) {
        Object value =
            field.type().kind() == TypeKind.NULL
                ? null
                : get(field.type(), row, place, from.fields()[place].dataType());
        if (isUnion(to)) {
          return new Values.Variant(field.name(), value);
        }
        values.put(field.name(), value);
      }
    }
    return isUnion(to) ? nullOf(to) : values;
  }

  private static byte[] littleEndian(BigInteger number, int width) {
    byte[] bytes = new byte[width];
    for (int i = 0; i < width; i++) {
      bytes[i] = number.shiftRight(8 * i).byteValue();
    }
    return bytes;
  }

  private static long exactly(long micros, TimeResolution unit) {
    long time = SparkTypes.convert(micros, TimeResolution.MICROSECOND, unit);
    if (SparkTypes.convert(time, unit, TimeResolution.MICROSECOND) != micros) {
      throw new IllegalArgumentException(
          "a time is finer than the " + unit + " in which it was read; cast the column");
    }
    return time;
  }

  /** The bits of a float16. */
  private static int half(float value) {
    int exponent = Math.max(Math.getExponent(value), -14);
    double fraction = Math.scalb((double) Math.abs(value), 10 - exponent);
    if (Float.isFinite(value) && (exponent > 15 || fraction != Math.rint(fraction))) {
      throw new IllegalArgumentException(
          value
              + " does not fit in float16, the type in which its column was read; cast the column");
    }
    int magnitude =
        Float.isNaN(value)
            ? 0x7e00
            : Float.isInfinite(value) ? 0x7c00 : ((exponent + 14) << 10) + (int) fraction;
    return ((Float.floatToRawIntBits(value) >>> 16) & 0x8000) | magnitude;
  }
}

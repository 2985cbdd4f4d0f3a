package dev.millrace.spark.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.spark.SparkTypes;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Appends Arrow values to a Spark vector. The vector has the type that {@link SparkTypes} gives for
 * those values, or a wider one.
 */
@FunctionalInterface
interface Copier {
  long MILLIS_PER_DAY = 86_400_000;

  /** Appends a value that is known not to be null. */
  void copyValue(Column source, int row, WritableColumnVector target);

  default void copy(Column source, int row, WritableColumnVector target) {
    if (source.isNull(row)) {
      appendNull(target);
    } else {
      copyValue(source, row, target);
    }
  }

  static void appendNull(WritableColumnVector target) {
    if (target.dataType() instanceof StructType) {
      target.appendStruct(true);
    } else {
      target.appendNull();
    }
  }

  static Copier of(DataType from, org.apache.spark.sql.types.DataType to) {
    if (from.kind() == TypeKind.NULL) {
      return (source, row, target) -> appendNull(target);
    } else if (to instanceof ArrayType array) {
      Copier item = of(from.element(), array.elementType());
      return (source, row, target) -> {
        int end = source.end(row);
        target.appendArray(end - source.start(row));
        for (int i = source.start(row); i < end; i++) {
          item.copy(source.child(0), i, target.arrayData());
        }
      };
    } else if (to instanceof StructType struct) {
      return ofFields(from, struct);
    } else if (to instanceof DecimalType decimal) {
      return (source, row, target) ->
          target.putDecimal(
              target.appendNotNull(),
              Decimal.apply(
                  new BigDecimal(String.valueOf(Values.get(source, row))),
                  decimal.precision(),
                  decimal.scale()),
              decimal.precision());
    } else if (to instanceof TimestampType || to instanceof DayTimeIntervalType) {
      TimeResolution unit = from.unit();
      return (source, row, target) ->
          target.appendLong(
              SparkTypes.convert(source.getLong(row), unit, TimeResolution.MICROSECOND));
    }
    return switch (to.typeName()) {
      case "boolean" -> (source, row, target) -> target.appendBoolean(source.getBoolean(row));
      case "byte" -> (source, row, target) -> target.appendByte((byte) source.getLong(row));
      case "short" -> (source, row, target) -> target.appendShort((short) source.getLong(row));
      case "long" -> (source, row, target) -> target.appendLong(source.getLong(row));
      case "float" -> (source, row, target) -> target.appendFloat((float) source.getDouble(row));
      case "double" -> (source, row, target) -> target.appendDouble(source.getDouble(row));
      case "string", "binary" ->
          (source, row, target) -> {
            byte[] bytes = bytes(source, row);
            target.appendByteArray(bytes, 0, bytes.length);
          };
      default -> {
        long divisor = from.kind() == TypeKind.DATE64 ? MILLIS_PER_DAY : 1;
        yield (source, row, target) ->
            target.appendInt((int) Math.floorDiv(source.getLong(row), divisor));
      }
    };
  }

  private static byte[] bytes(Column source, int row) {
    TypeKind kind = source.type().kind();
    if (kind == TypeKind.DECIMAL) {
      return String.valueOf(Values.get(source, row)).getBytes(UTF_8);
    }
    boolean list = kind == TypeKind.LIST || kind == TypeKind.FIXED_LIST;
    ByteBuffer plain =
        list
            ? source.child(0).getPlainBytes(source.start(row), source.end(row))
            : source.getBytes(row);
    byte[] bytes =
        new byte[plain != null ? plain.remaining() : source.end(row) - source.start(row)];
    if (plain != null) {
      plain.get(bytes);
    }
    for (int i = 0; plain == null && i < bytes.length; i++) {
      int at = source.start(row) + i;
      bytes[i] = source.child(0).isNull(at) ? 0 : (byte) source.child(0).getLong(at);
    }
    return bytes;
  }

  /**
   * Copies a struct or a union. A union becomes a struct in which only the chosen variant is not
   * null.
   */
  private static Copier ofFields(DataType from, StructType to) {
    List<String> names = from.children().stream().map(Field::name).toList();
    boolean union = from.kind() != TypeKind.STRUCT;
    int[] children = Stream.of(to.fieldNames()).mapToInt(names::indexOf).toArray();
    Copier[] copiers = new Copier[children.length];
    for (int i = 0; i < children.length; i++) {
      DataType type =
          children[i] < 0 ? DataType.of(TypeKind.NULL) : from.children().get(children[i]).type();
      copiers[i] =
          union && children[i] >= 0 && type.kind() == TypeKind.NULL
              ? (source, row, target) -> target.appendBoolean(true)
              : of(type, to.fields()[i].dataType());
    }
    int nullVariant = names.indexOf(SparkTypes.NULL_VARIANT);
    return (source, row, target) -> {
      boolean isNull = union && source.variant(row) == nullVariant;
      target.appendStruct(isNull);
      for (int i = 0; !isNull && i < children.length; i++) {
        if (children[i] < 0 || (union && source.variant(row) != children[i])) {
          appendNull(target.getChild(i));
        } else {
          copiers[i].copy(
              source.child(children[i]),
              union ? source.variantIndex(row) : row,
              target.getChild(i));
        }
      }
    };
  }
}

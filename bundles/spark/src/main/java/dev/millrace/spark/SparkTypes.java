package dev.millrace.spark;

import dev.millrace.chunk.arrow.PlainTypes;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Maps Arrow types to Spark's, and finds a common type where files disagree about a column. */
public final class SparkTypes {
  /** The name of the variant that Rerun uses for a null value of a union. */
  public static final String NULL_VARIANT = "_null_markers";

  private static final DataType UINT64 = DataTypes.createDecimalType(20, 0);

  /** From narrow to wide. Each type holds all values of the earlier types, though double rounds. */
  private static final List<DataType> NUMBERS =
      List.of(
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          UINT64,
          DataTypes.DoubleType);

  private SparkTypes() {}

  /** With {@code nanos}, times that Spark would cut to microseconds stay plain numbers. */
  public static DataType of(dev.millrace.chunk.arrow.DataType type, boolean nanos) {
    return switch (type.kind()) {
      case NULL -> DataTypes.NullType;
      case BOOL -> DataTypes.BooleanType;
      case INT8 -> DataTypes.ByteType;
      case INT16, UINT8 -> DataTypes.ShortType;
      case INT32, UINT16 -> DataTypes.IntegerType;
      case INT64, UINT32 -> DataTypes.LongType;
      case UINT64 -> UINT64;
      case FLOAT16, FLOAT32 -> DataTypes.FloatType;
      case FLOAT64 -> DataTypes.DoubleType;
      case DECIMAL ->
          type.precision() <= DecimalType.MAX_PRECISION()
                  && type.scale() >= 0
                  && type.scale() <= type.precision()
              ? DataTypes.createDecimalType(type.precision(), type.scale())
              : DataTypes.StringType;
      case DATE32, DATE64 -> DataTypes.DateType;
      case TIMESTAMP, DURATION, TIME ->
          nanos && type.unit() == TimeResolution.NANOSECOND
              ? DataTypes.LongType
              : type.kind() == TypeKind.TIMESTAMP
                  ? DataTypes.TimestampType
                  : DataTypes.createDayTimeIntervalType();
      case INTERVAL_MONTHS -> DataTypes.createYearMonthIntervalType();
      case INTERVAL_DAY_TIME, INTERVAL_MONTH_DAY_NANO, FIXED_BINARY, BINARY -> DataTypes.BinaryType;
      case UTF8 -> DataTypes.StringType;
      case LIST, FIXED_LIST, MAP ->
          type.element().kind() == TypeKind.UINT8
              ? DataTypes.BinaryType
              : DataTypes.createArrayType(of(type.element(), nanos));
      case STRUCT ->
          struct(
              type.children().stream().map(field -> field(field.name(), of(field.type(), nanos))));
      case SPARSE_UNION, DENSE_UNION ->
          struct(
              type.children().stream()
                  .filter(variant -> !variant.name().equals(NULL_VARIANT))
                  .map(
                      variant ->
                          field(
                              variant.name(),
                              variant.type().kind() == TypeKind.NULL
                                  ? DataTypes.BooleanType
                                  : of(variant.type(), nanos))));
      default -> of(PlainTypes.of(type), nanos);
    };
  }

  private static StructField field(String name, DataType type) {
    return DataTypes.createStructField(name, type, true);
  }

  private static StructType struct(Stream<StructField> fields) {
    return DataTypes.createStructType(fields.toList());
  }

  /** A type that holds the values of both; null if there is none. */
  public static @Nullable DataType merge(DataType a, DataType b) {
    if (a.equals(b) || b.equals(DataTypes.NullType)) {
      return a;
    } else if (a.equals(DataTypes.NullType)) {
      return b;
    } else if (a instanceof ArrayType first && b instanceof ArrayType second) {
      DataType element = merge(first.elementType(), second.elementType());
      return element == null ? null : DataTypes.createArrayType(element);
    } else if (a instanceof StructType first && b instanceof StructType second) {
      return mergeFields(first, second);
    }
    return Math.min(rank(a), rank(b)) < 0 ? null : NUMBERS.get(Math.max(rank(a), rank(b)));
  }

  private static int rank(DataType type) {
    return NUMBERS.indexOf(type.equals(DataTypes.FloatType) ? DataTypes.DoubleType : type);
  }

  private static @Nullable StructType mergeFields(StructType a, StructType b) {
    Map<String, DataType> fields = new LinkedHashMap<>();
    for (StructField field : Stream.concat(Stream.of(a.fields()), Stream.of(b.fields())).toList()) {
      DataType type = merge(fields.getOrDefault(field.name(), field.dataType()), field.dataType());
      if (type == null) {
        return null;
      }
      fields.put(field.name(), type);
    }
    return struct(fields.entrySet().stream().map(field -> field(field.getKey(), field.getValue())));
  }

  /** Converts a time to another unit, rounding down. */
  public static long convert(long time, TimeResolution from, TimeResolution to) {
    long factor = 1;
    for (int i = Math.abs(from.decimals() - to.decimals()); i > 0; i -= 3) {
      factor *= 1000;
    }
    return from.decimals() > to.decimals()
        ? Math.floorDiv(time, factor)
        : Math.multiplyExact(time, factor);
  }
}

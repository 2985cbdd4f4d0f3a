package dev.millrace.converter.parquet;

import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * The Parquet types of plain Arrow ones. Where Parquet has no annotation, the Arrow schema in the
 * footer tells.
 */
final class ParquetTypes {
  static final long DAY_MILLIS = 86_400_000;

  private ParquetTypes() {}

  /** Fails with a {@link MalformedDataException} for a type that Parquet cannot hold. */
  static Type of(String name, Field field) {
    DataType type = field.type();
    if (type.kind() == TypeKind.FIXED_BINARY && type.size() == 0) {
      throw new MalformedDataException("Parquet has no fixed-size binary of size 0");
    } else if (type.kind() == TypeKind.DECIMAL
        && (type.scale() < 0 || type.scale() > type.precision())) {
      throw new MalformedDataException(
          "Parquet has no decimal whose scale is negative or above its precision");
    }
    Type.Repetition repetition =
        field.nullable() ? Type.Repetition.OPTIONAL : Type.Repetition.REQUIRED;
    return switch (type.kind()) {
      case LIST, FIXED_LIST ->
          Types.buildGroup(repetition)
              .as(LogicalTypeAnnotation.listType())
              .addField(
                  Types.repeatedGroup()
                      .addField(of("element", type.children().get(0)))
                      .named("list"))
              .named(name);
      case MAP ->
          Types.buildGroup(repetition)
              .as(LogicalTypeAnnotation.mapType())
              .addField(Types.repeatedGroup().addFields(fields(type.element())).named("key_value"))
              .named(name);
      case STRUCT -> Types.buildGroup(repetition).addFields(fields(type)).named(name);
      default ->
          Types.primitive(physical(type), repetition)
              .length(physical(type) == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY ? type.size() : 0)
              .as(logical(type))
              .named(name);
    };
  }

  private static Type[] fields(DataType struct) {
    if (struct.children().isEmpty()) {
      throw new MalformedDataException("Parquet has no struct without fields");
    }
    requireDistinct(struct.children());
    return struct.children().stream().map(child -> of(child.name(), child)).toArray(Type[]::new);
  }

  /** Parquet finds a column by its path, so the values of two with one name would be mixed up. */
  static void requireDistinct(List<Field> siblings) {
    Set<String> names = new HashSet<>();
    for (Field field : siblings) {
      if (!names.add(field.name())) {
        throw new MalformedDataException(
            "Parquet cannot hold two columns or fields called '" + field.name() + "'");
      }
    }
  }

  static PrimitiveTypeName physical(DataType type) {
    return switch (type.kind()) {
      case BOOL -> PrimitiveTypeName.BOOLEAN;
      case FLOAT32 -> PrimitiveTypeName.FLOAT;
      case FLOAT64 -> PrimitiveTypeName.DOUBLE;
      case UTF8, BINARY -> PrimitiveTypeName.BINARY;
      case FLOAT16, DECIMAL, FIXED_BINARY -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
      case DATE64 -> PrimitiveTypeName.INT32;
      case NULL,
          INT8,
          INT16,
          INT32,
          UINT8,
          UINT16,
          UINT32,
          DATE32,
          INT64,
          UINT64,
          TIME,
          TIMESTAMP,
          DURATION ->
          type.size() == 8 ? PrimitiveTypeName.INT64 : PrimitiveTypeName.INT32;
      default ->
          throw new MalformedDataException(
              "Parquet has no type " + type.kind().name().toLowerCase(Locale.ROOT));
    };
  }

  /**
   * An integer or time as Parquet counts it. It has no unit of seconds, and its dates count days.
   *
   * @throws MalformedDataException if that would change the value
   */
  static long stored(DataType type, long value) {
    if (type.kind() == TypeKind.DATE64) {
      long days = value / DAY_MILLIS;
      if (days * DAY_MILLIS != value || days != (int) days) {
        throw new MalformedDataException(
            "Parquet's dates are whole days in 32 bits, and cannot hold " + value + " ms");
      }
      return days;
    } else if ((type.kind() == TypeKind.TIME || type.kind() == TypeKind.TIMESTAMP)
        && type.unit() == TimeResolution.SECOND) {
      long most = (type.size() == 8 ? Long.MAX_VALUE : Integer.MAX_VALUE) / 1000;
      if (value > most || value < -most) {
        throw new MalformedDataException(
            "Parquet counts milliseconds, and cannot hold " + value + " s");
      }
      return value * 1000;
    }
    return value;
  }

  private static @Nullable LogicalTypeAnnotation logical(DataType type) {
    return switch (type.kind()) {
      case UTF8 -> LogicalTypeAnnotation.stringType();
      case FLOAT16 -> LogicalTypeAnnotation.float16Type();
      case DECIMAL -> LogicalTypeAnnotation.decimalType(type.scale(), type.precision());
      case DATE32, DATE64 -> LogicalTypeAnnotation.dateType();
      case NULL -> LogicalTypeAnnotation.unknownType();
      case TIME -> LogicalTypeAnnotation.timeType(false, unit(type));
      case TIMESTAMP -> LogicalTypeAnnotation.timestampType(!type.zone().isEmpty(), unit(type));
      default ->
          type.kind().isInteger()
              ? LogicalTypeAnnotation.intType(8 * type.size(), !type.kind().isUnsigned())
              : null;
    };
  }

  private static LogicalTypeAnnotation.TimeUnit unit(DataType type) {
    return type.unit() == TimeResolution.SECOND || type.unit() == TimeResolution.MILLISECOND
        ? LogicalTypeAnnotation.TimeUnit.MILLIS
        : type.unit() == TimeResolution.MICROSECOND
            ? LogicalTypeAnnotation.TimeUnit.MICROS
            : LogicalTypeAnnotation.TimeUnit.NANOS;
  }
}

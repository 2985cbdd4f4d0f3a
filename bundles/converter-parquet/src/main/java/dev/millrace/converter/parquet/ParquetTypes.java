package dev.millrace.converter.parquet;

import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.Locale;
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
  private ParquetTypes() {}

  /** Fails with a {@link MalformedDataException} for a type that Parquet cannot hold. */
  static Type of(String name, Field field) {
    DataType type = field.type();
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
    return struct.children().stream().map(child -> of(child.name(), child)).toArray(Type[]::new);
  }

  static PrimitiveTypeName physical(DataType type) {
    return switch (type.kind()) {
      case BOOL -> PrimitiveTypeName.BOOLEAN;
      case FLOAT32 -> PrimitiveTypeName.FLOAT;
      case FLOAT64 -> PrimitiveTypeName.DOUBLE;
      case UTF8, BINARY -> PrimitiveTypeName.BINARY;
      case FLOAT16, DECIMAL, FIXED_BINARY -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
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
          DATE64,
          TIME,
          TIMESTAMP,
          DURATION ->
          type.size() == 8 ? PrimitiveTypeName.INT64 : PrimitiveTypeName.INT32;
      default ->
          throw new MalformedDataException(
              "Parquet has no type "
                  + type.kind().name().toLowerCase(Locale.ROOT)
                  + "; leave the column out with --contents or --select, or write Arrow");
    };
  }

  private static @Nullable LogicalTypeAnnotation logical(DataType type) {
    return switch (type.kind()) {
      case UTF8 -> LogicalTypeAnnotation.stringType();
      case FLOAT16 -> LogicalTypeAnnotation.float16Type();
      case DECIMAL -> LogicalTypeAnnotation.decimalType(type.scale(), type.precision());
      case DATE32 -> LogicalTypeAnnotation.dateType();
      case TIME ->
          type.unit() == TimeResolution.SECOND
              ? null
              : LogicalTypeAnnotation.timeType(false, unit(type));
      case TIMESTAMP ->
          type.unit() == TimeResolution.SECOND
              ? null
              : LogicalTypeAnnotation.timestampType(!type.zone().isEmpty(), unit(type));
      default ->
          type.kind().isInteger()
              ? LogicalTypeAnnotation.intType(8 * type.size(), !type.kind().isUnsigned())
              : null;
    };
  }

  private static LogicalTypeAnnotation.TimeUnit unit(DataType type) {
    return type.unit() == TimeResolution.MILLISECOND
        ? LogicalTypeAnnotation.TimeUnit.MILLIS
        : type.unit() == TimeResolution.MICROSECOND
            ? LogicalTypeAnnotation.TimeUnit.MICROS
            : LogicalTypeAnnotation.TimeUnit.NANOS;
  }
}

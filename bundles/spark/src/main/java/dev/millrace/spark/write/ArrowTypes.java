package dev.millrace.spark.write;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.spark.Origin;
import dev.millrace.spark.SparkTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** Chooses the Arrow field in which a Spark column is saved. */
final class ArrowTypes {
  private ArrowTypes() {}

  /**
   * A column that was read from a recording gets its Arrow type back. Unless it was renamed, it
   * also keeps its entity and component.
   */
  static Field field(StructField column) {
    Field origin = Origin.of(column);
    Map<String, String> metadata = new HashMap<>(origin == null ? Map.of() : origin.metadata());
    if (origin != null && !origin.name().equals(column.name())) {
      String component = metadata.get(MetadataKeys.COMPONENT);
      metadata
          .keySet()
          .removeAll(
              component != null && column.name().endsWith(":" + component)
                  ? Set.of(MetadataKeys.ENTITY_PATH)
                  : Set.of(
                      MetadataKeys.ENTITY_PATH,
                      MetadataKeys.INDEX_NAME,
                      MetadataKeys.COMPONENT,
                      MetadataKeys.ARCHETYPE,
                      MetadataKeys.COMPONENT_TYPE));
    }
    boolean restored =
        origin != null
            && Stream.of(false, true)
                .anyMatch(nanos -> column.dataType().sameType(sparkType(origin, nanos)));
    return new Field(
        column.name(),
        origin != null && restored ? origin.type() : of(column.dataType(), column.name()),
        true,
        metadata);
  }

  private static org.apache.spark.sql.types.DataType sparkType(Field field, boolean nanos) {
    boolean cells =
        field.metadata().containsKey(MetadataKeys.COMPONENT)
            && !field.metadata().containsKey(TableSchema.FLAT);
    return cells
        ? DataTypes.createArrayType(SparkTypes.of(field.type().element(), nanos))
        : SparkTypes.of(field.type(), nanos);
  }

  private static DataType of(org.apache.spark.sql.types.DataType type, String column) {
    if (type instanceof ArrayType array) {
      return DataType.listOf(of(array.elementType(), column));
    } else if (type instanceof MapType map) {
      return DataType.map(
          new Field(
              "entries",
              DataType.struct(
                  List.of(
                      new Field("key", of(map.keyType(), column), false),
                      new Field("value", of(map.valueType(), column), true))),
              false),
          false);
    } else if (type instanceof StructType struct) {
      return DataType.struct(
          Stream.of(struct.fields())
              .map(field -> new Field(field.name(), of(field.dataType(), column), true))
              .toList());
    } else if (type instanceof DecimalType decimal) {
      return DataType.decimal(128, decimal.precision(), decimal.scale());
    } else if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      return DataType.timestamp(
          TimeResolution.MICROSECOND, type instanceof TimestampType ? "UTC" : "");
    } else if (type instanceof DayTimeIntervalType) {
      return DataType.duration(TimeResolution.MICROSECOND);
    }
    return DataType.of(
        type instanceof YearMonthIntervalType
            ? TypeKind.INTERVAL_MONTHS
            : type instanceof StringType
                ? TypeKind.UTF8
                : switch (type.typeName()) {
                  case "void" -> TypeKind.NULL;
                  case "boolean" -> TypeKind.BOOL;
                  case "byte" -> TypeKind.INT8;
                  case "short" -> TypeKind.INT16;
                  case "integer" -> TypeKind.INT32;
                  case "long" -> TypeKind.INT64;
                  case "float" -> TypeKind.FLOAT32;
                  case "double" -> TypeKind.FLOAT64;
                  case "date" -> TypeKind.DATE32;
                  case "binary" -> TypeKind.BINARY;
                  default ->
                      throw new IllegalArgumentException(
                          "column '"
                              + column
                              + "' has "
                              + type.simpleString()
                              + ", which a recording cannot hold; cast it");
                });
  }
}

package dev.millrace.spark.read;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.internal.query.ColumnKey;
import dev.millrace.query.QueryException;
import dev.millrace.spark.Origin;
import dev.millrace.spark.SparkTypes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** Merges the columns of many files into the schema of one table. */
final class Columns implements Serializable {
  /**
   * What the files so far have shown of one column.
   *
   * @param field the serialised Arrow field; for a component, it has the type of one instance
   * @param type the Spark type; for a component, that of one instance
   * @param file a file to name in an error: the one that last widened the type
   * @param isStatic whether the column is static in every file
   * @param single whether the sampled cells have at most one instance each
   * @param mixed whether the files have it in different Arrow types
   */
  @SuppressWarnings("ArrayRecordComponent") // never changed, and never compared as a record
  private record Seen(
      byte[] field, DataType type, String file, boolean isStatic, boolean single, boolean mixed)
      implements Serializable {}

  /** A column of the table. A flat column holds each cell's single instance, instead of a list. */
  record Output(ColumnKey key, StructField field, boolean flat) implements Serializable {}

  private final Map<ColumnKey, Seen> seen = new HashMap<>();
  private final ReadOptions options;

  Columns(ReadOptions options) {
    this.options = options;
  }

  boolean has(ColumnKey key) {
    return seen.containsKey(key);
  }

  void add(ColumnKey key, Field field, String file, boolean isStatic, boolean single) {
    add(
        key,
        new Seen(
            Origin.toBytes(field),
            SparkTypes.of(field.type(), options.nanos()),
            file,
            isStatic,
            single,
            false));
  }

  void addAll(Columns others) {
    others.seen.forEach(this::add);
  }

  private void add(ColumnKey key, Seen added) {
    Seen known = seen.getOrDefault(key, added);
    DataType type = SparkTypes.merge(known.type, added.type);
    boolean isTime = key.kind() == ColumnKey.Kind.TIME;
    if (type == null || (isTime && timeType(known) != timeType(added))) {
      throw new QueryException(
          "column '%s' is %s in %s, and %s in %s%s"
              .formatted(
                  key.columnName(),
                  isTime ? "a " + timeType(known) : known.type.simpleString(),
                  known.file,
                  isTime ? "a " + timeType(added) : added.type.simpleString(),
                  added.file,
                  isTime ? "" : "; leave it out with the option select or contents"));
    }
    Seen wider = type.equals(known.type) ? known : added;
    seen.put(
        key,
        new Seen(
            wider.field,
            type,
            wider.file,
            known.isStatic && added.isStatic,
            known.single && added.single,
            known.mixed
                || added.mixed
                || (!Arrays.equals(known.field, added.field)
                    && !Origin.fromBytes(known.field)
                        .type()
                        .equals(Origin.fromBytes(added.field).type()))));
  }

  private static TimeType timeType(Seen timeline) {
    return requireNonNull(TimeType.of(Origin.fromBytes(timeline.field).type()));
  }

  List<Timeline> timelines() {
    return seen.entrySet().stream()
        .filter(column -> column.getKey().kind() == ColumnKey.Kind.TIME)
        .map(column -> new Timeline(column.getKey().name(), timeType(column.getValue())))
        .sorted()
        .toList();
  }

  /**
   * The table's columns, in the order of {@code millrace query}. Spark ignores case, so a name that
   * differs from another only in case gets a suffix.
   */
  List<Output> outputs() {
    record Sorted(ColumnKey key, EntityPath entity, Field field) {}
    List<Output> outputs = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (ColumnKey key :
        options.isLong()
            ? List.of(ColumnKey.APPLICATION, ColumnKey.RECORDING, ColumnKey.ENTITY)
            : List.of(ColumnKey.APPLICATION, ColumnKey.RECORDING)) {
      names.add(key.name());
      Field field = key.idField();
      outputs.add(
          new Output(
              key,
              new StructField(key.name(), DataTypes.StringType, false, Origin.of(field)),
              false));
    }
    seen.entrySet().stream()
        .map(
            column ->
                new Sorted(
                    column.getKey(),
                    EntityPath.parse(column.getKey().entity()),
                    Origin.fromBytes(column.getValue().field)))
        .sorted(
            Comparator.comparing(Sorted::entity)
                .thenComparing(column -> ComponentDescriptor.of(column.field)))
        .forEach(
            column ->
                outputs.add(
                    output(
                        column.key,
                        column.field,
                        ColumnKey.distinct(column.key.columnName(), names))));
    outputs.sort(Comparator.comparing(output -> output.key.kind()));
    return outputs;
  }

  private Output output(ColumnKey key, Field field, String name) {
    Seen column = requireNonNull(seen.get(key));
    boolean cells = key.kind() == ColumnKey.Kind.CELLS;
    boolean flat = cells && options.flat() && column.single && !options.lists().contains(name);
    Map<String, String> metadata = new HashMap<>(field.metadata());
    dev.millrace.chunk.arrow.DataType origin =
        column.mixed ? dev.millrace.chunk.arrow.DataType.of(TypeKind.NULL) : field.type();
    if (!cells && key.name().equals(options.index())) {
      metadata.put(TableSchema.QUERY_INDEX, name);
    }
    if (flat) {
      metadata.put(TableSchema.FLAT, "true");
    }
    if (column.isStatic) {
      metadata.put(MetadataKeys.IS_STATIC, "true");
    }
    return new Output(
        key,
        new StructField(
            name,
            cells && !flat ? DataTypes.createArrayType(column.type) : column.type,
            true,
            Origin.of(
                new Field(
                    name,
                    cells && !flat ? dev.millrace.chunk.arrow.DataType.listOf(origin) : origin,
                    true,
                    metadata))),
        flat);
  }
}

package dev.millrace.internal.query;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.query.Queries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a query's result to derive other columns from it, such as a struct's field, and optionally
 * to filter its rows.
 */
final class Reshaped implements QueryResult {
  private static final String SCALARS = "Scalars:scalars";
  private static final DataType BLOB = Archetypes.ENCODED_IMAGE.field("blob").type().element();

  private record Output(Field field, int source, UnaryOperator<Column> change) {}

  private final QueryResult rows;
  private final List<Output> outputs;
  private final @Nullable Output required;
  private final TableSchema schema;

  private Reshaped(QueryResult rows, List<Output> outputs, @Nullable Output required) {
    this.rows = rows;
    this.outputs = outputs;
    this.required = required;
    Set<String> names = new HashSet<>();
    List<Field> fields = new ArrayList<>();
    for (Output output : outputs) {
      String name = ColumnKey.firstFree(output.field.name(), names::add);
      fields.add(
          new Field(name, output.field.type(), output.field.nullable(), output.field.metadata()));
    }
    this.schema = new TableSchema(fields, rows.schema().metadata());
  }

  private static Output same(QueryResult rows, int column) {
    return new Output(rows.schema().fields().get(column), column, UnaryOperator.identity());
  }

  private static Stream<Output> all(QueryResult rows) {
    return IntStream.range(0, rows.schema().fields().size()).mapToObj(column -> same(rows, column));
  }

  /** Flat columns of lists of bytes become binary. */
  static QueryResult withBinary(QueryResult rows) {
    Predicate<Output> isBlob =
        output ->
            output.field.metadata().containsKey(TableSchema.FLAT)
                && output.field.type().equals(BLOB);
    return all(rows).noneMatch(isBlob)
        ? rows
        : new Reshaped(
            rows,
            all(rows)
                .map(
                    output ->
                        !isBlob.test(output)
                            ? output
                            : new Output(
                                changed(
                                    output.field,
                                    output.field.name(),
                                    DataType.of(TypeKind.BINARY),
                                    Map.of(TableSchema.BLOB, "true")),
                                output.source,
                                Reshaped::toBinary))
                .toList(),
            null);
  }

  private static Column toBinary(Column lists) {
    ColumnBuilder binary = new ColumnBuilder(DataType.of(TypeKind.BINARY));
    for (int row = 0; row < lists.length(); row++) {
      Values.add(
          binary,
          lists.isNull(row)
              ? null
              : lists.child(0).getPlainBytes(lists.start(row), lists.end(row)));
    }
    return binary.view();
  }

  private static Field changed(Field field, String name, DataType type, Map<String, String> more) {
    Map<String, String> metadata = new HashMap<>(field.metadata());
    if (more.containsKey(MetadataKeys.COMPONENT)) {
      metadata.keySet().removeAll(List.of(MetadataKeys.ARCHETYPE, MetadataKeys.COMPONENT_TYPE));
    }
    metadata.putAll(more);
    return new Field(name, type, true, metadata);
  }

  /**
   * Returns a result with the picked columns and fields, or with all columns if there are no picks.
   *
   * @param notNull a field that a row must have
   */
  static QueryResult picked(
      QueryResult rows, List<Picks.Pick> picks, Picks.@Nullable Pick notNull) {
    List<Output> outputs = new ArrayList<>(picks.isEmpty() ? all(rows).toList() : List.of());
    Set<ColumnKey> timed = new HashSet<>();
    for (Picks.Pick pick : picks) {
      outputs.addAll(outputsOf(rows, pick));
      ColumnKey times =
          new ColumnKey(
              pick.column().kind(),
              pick.column().entity(),
              pick.column().name() + ColumnKey.LOGGED_AT);
      outputs.addAll(
          timed.add(times) ? outputsOf(rows, new Picks.Pick(times, List.of(), null)) : List.of());
    }
    return new Reshaped(
        rows,
        outputs,
        notNull == null ? null : outputsOf(rows, notNull).stream().findFirst().orElse(null));
  }

  /** A component has a column for each type that it was logged with. */
  private static List<Output> outputsOf(QueryResult rows, Picks.Pick pick) {
    return all(rows)
        .filter(output -> ColumnKey.of(output.field).equals(pick.column()))
        .flatMap(output -> Stream.ofNullable(fieldOf(output, pick)))
        .toList();
  }

  private static @Nullable Output fieldOf(Output whole, Picks.Pick pick) {
    Field field = whole.field;
    if (pick.fields().isEmpty()) {
      return pick.alias() == null
          ? whole
          : new Output(
              changed(field, pick.alias(), field.type(), Map.of()), whole.source, whole.change);
    }
    boolean flat = field.metadata().containsKey(TableSchema.FLAT);
    DataType type = flat ? field.type() : field.type().element();
    int[] path = new int[pick.fields().size()];
    for (int depth = 0; depth < path.length; depth++) {
      path[depth] =
          type.kind() != TypeKind.STRUCT
              ? -1
              : type.children().stream()
                  .map(Field::name)
                  .toList()
                  .indexOf(pick.fields().get(depth));
      if (path[depth] < 0) {
        return null;
      }
      type = type.children().get(path[depth]).type();
    }
    String suffix = "." + String.join(".", pick.fields());
    DataType result = flat ? type : DataType.listOf(type);
    return new Output(
        changed(
            field,
            Objects.requireNonNullElse(pick.alias(), pick.column().columnName() + suffix),
            result,
            Map.of(MetadataKeys.COMPONENT, pick.column().name() + suffix)),
        whole.source,
        cells -> {
          ColumnBuilder values = new ColumnBuilder(result);
          for (int row = 0; row < cells.length(); row++) {
            if (flat || cells.isNull(row)) {
              addField(values, cells, row, path);
              continue;
            }
            for (int at = cells.start(row); at < cells.end(row); at++) {
              addField(values.items(), cells.child(0), at, path);
            }
            values.endList();
          }
          return values.view();
        });
  }

  private static void addField(ColumnBuilder target, Column structs, int at, int[] path) {
    Column values = structs;
    for (int child : path) {
      if (values.isNull(at)) {
        target.addNull();
        return;
      }
      values = values.child(child);
    }
    target.append(values, at, at + 1);
  }

  /** Scalars with several instances get a column for each. */
  static QueryResult exploded(QueryResult rows, ChunkSource source) {
    return new Reshaped(
        rows,
        all(rows)
            .flatMap(
                output -> {
                  ColumnKey key = ColumnKey.of(output.field);
                  EntityPath entity = EntityPath.parse(key.entity());
                  int count =
                      !key.name().equals(SCALARS)
                              || output.field.metadata().containsKey(TableSchema.FLAT)
                          ? 0
                          : mostInstances(source, entity);
                  List<@Nullable Object> names =
                      count < 2
                          ? List.of()
                          : seriesNames(
                              source,
                              entity,
                              rows.schema().metadata().getOrDefault(TableSchema.QUERY_INDEX, ""));
                  return count < 2
                      ? Stream.of(output)
                      : IntStream.range(0, count)
                          .mapToObj(
                              series -> {
                                String name =
                                    series < names.size()
                                            && names.get(series) instanceof String given
                                            && !given.isEmpty()
                                        ? given
                                        : Integer.toString(series);
                                return new Output(
                                    changed(
                                        output.field,
                                        entity + ":" + name,
                                        output.field.type().element(),
                                        Map.of(
                                            MetadataKeys.COMPONENT,
                                            name,
                                            TableSchema.FLAT,
                                            "true")),
                                    output.source,
                                    cells -> instance(cells, series));
                              });
                })
            .toList(),
        null);
  }

  private static int mostInstances(ChunkSource source, EntityPath entity) {
    int most = 0;
    for (ChunkHandle handle : source.chunks(entity)) {
      Chunk chunk = handle.schema().componentIndex(SCALARS) < 0 ? null : handle.load();
      int column = chunk == null ? -1 : chunk.schema().componentIndex(SCALARS);
      for (int row = 0; chunk != null && column >= 0 && row < chunk.rowCount(); row++) {
        Column cells = chunk.cells(column);
        most = Math.max(most, cells.isNull(row) ? 0 : cells.end(row) - cells.start(row));
      }
    }
    return most;
  }

  private static List<@Nullable Object> seriesNames(
      ChunkSource source, EntityPath entity, String index) {
    for (String component : List.of("SeriesLines:names", "SeriesPoints:names")) {
      CellRef names = Queries.latestAt(source, entity, component, index, Long.MAX_VALUE);
      if (names != null) {
        return names.cell().toList();
      }
    }
    return List.of();
  }

  private static Column instance(Column cells, int series) {
    ColumnBuilder values = new ColumnBuilder(cells.type().element());
    for (int row = 0; row < cells.length(); row++) {
      int at = cells.start(row) + series;
      if (cells.isNull(row) || at >= cells.end(row)) {
        values.addNull();
      } else {
        values.append(cells.child(0), at, at + 1);
      }
    }
    return values.view();
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public List<String> notes() {
    return rows.notes();
  }

  @Override
  public @Nullable List<Column> next() {
    List<Column> batch = rows.next();
    if (batch == null) {
      return null;
    }
    List<Column> columns =
        outputs.stream().map(output -> output.change.apply(batch.get(output.source))).toList();
    if (required == null) {
      return columns;
    }
    Column field = required.change.apply(batch.get(required.source));
    boolean flat = required.field.metadata().containsKey(TableSchema.FLAT);
    int[] kept =
        IntStream.range(0, field.length())
            .filter(
                row ->
                    !field.isNull(row)
                        && (flat
                            || IntStream.range(field.start(row), field.end(row))
                                .anyMatch(at -> !field.child(0).isNull(at))))
            .toArray();
    return columns.stream()
        .map(
            column -> {
              ColumnBuilder some = new ColumnBuilder(column.type());
              IntStream.of(kept).forEach(row -> some.append(column, row, row + 1));
              return some.view();
            })
        .toList();
  }

  @Override
  public void close() {
    rows.close();
  }
}

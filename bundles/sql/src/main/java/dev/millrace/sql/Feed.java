package dev.millrace.sql;

import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.query.QueryException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Supplies some columns of a table to DuckDB. The query behind it starts only when DuckDB first
 * asks for rows. For one thread at a time.
 */
final class Feed implements TableReader {
  private final SqlTable table;
  private final List<Field> wanted;
  private final TableSchema schema;
  private final List<String> notes;
  private final AtomicReference<@Nullable Throwable> failure;
  private @Nullable QueryResult rows;
  private int[] places = {};
  private boolean ended;

  /** An exception reaches DuckDB only as text, so the original is also put in {@code failure}. */
  Feed(
      SqlTable table,
      Map<String, Field> columns,
      List<String> notes,
      AtomicReference<@Nullable Throwable> failure) {
    this.table = table;
    this.wanted = List.copyOf(columns.values());
    this.schema =
        new TableSchema(
            columns.entrySet().stream()
                .map(column -> new Field(column.getKey(), typeOf(column.getValue()), true))
                .toList(),
            Map.of());
    this.notes = notes;
    this.failure = failure;
  }

  /**
   * DuckDB's intervals have only microseconds, so durations are counts of nanoseconds, as they are
   * in a Parquet file.
   */
  private static DataType typeOf(Field column) {
    return column.type().equals(TimeType.DURATION.arrowType())
        ? DataType.of(TypeKind.INT64)
        : column.type();
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public synchronized @Nullable List<Column> next() {
    try {
      List<Column> batch = ended ? null : (rows != null ? rows : start()).next();
      if (batch == null) {
        Optional.ofNullable(rows)
            .ifPresent(read -> read.notes().forEach(note -> notes.add(table.name() + ": " + note)));
        close();
      }
      // Vectors take the buffers as they are, under the type that the schema gives.
      return batch == null ? null : IntStream.of(places).mapToObj(batch::get).toList();
    } catch (MillraceException | OutOfMemoryError e) {
      failure.compareAndSet(null, e);
      throw new IllegalStateException(e);
    }
  }

  private QueryResult start() {
    QueryResult started = table.source().apply(wanted.stream().map(Field::name).toList());
    rows = started;
    List<Field> given = started.schema().fields();
    List<String> names = given.stream().map(Field::name).toList();
    places = wanted.stream().mapToInt(column -> names.indexOf(column.name())).toArray();
    for (int i = 0; i < places.length; i++) {
      if (places[i] < 0 || !given.get(places[i]).type().equals(wanted.get(i).type())) {
        throw new QueryException(
            "column '"
                + wanted.get(i).name()
                + "' of \""
                + table.name()
                + "\" has changed its type while it was read; ask again");
      }
    }
    return started;
  }

  @Override
  public synchronized void close() {
    ended = true;
    Optional.ofNullable(rows).ifPresent(QueryResult::close);
    rows = null;
  }
}

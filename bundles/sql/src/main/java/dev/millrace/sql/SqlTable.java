package dev.millrace.sql;

import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.internal.query.ColumnKey;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A table that a statement names.
 *
 * @param columns all columns of the table
 * @param source starts reading the named columns. Its result may have other columns too.
 */
record SqlTable(String name, List<Field> columns, Function<List<String>, QueryResult> source) {
  /** Wraps a table that is already in memory. */
  static SqlTable of(String name, Table table) {
    Set<String> taken = new HashSet<>();
    List<Field> fields =
        table.schema().fields().stream()
            .map(
                field ->
                    new Field(
                        ColumnKey.distinct(field.name().isEmpty() ? "column" : field.name(), taken),
                        field.type(),
                        true))
            .toList();
    Table named = new Table(new TableSchema(fields, Map.of()), table.batches());
    return new SqlTable(name, fields, columns -> QueryResult.of(named.reader()));
  }

  /** DuckDB knows no dense unions, and no half floats. */
  static boolean canHold(DataType type) {
    return type.kind() != TypeKind.DENSE_UNION
        && type.kind() != TypeKind.FLOAT16
        && !(type.kind() == TypeKind.STRUCT && type.children().isEmpty())
        && type.children().stream().allMatch(child -> canHold(child.type()));
  }
}

package dev.millrace.testkit;

import dev.millrace.api.table.Table;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns columns into Java objects, which an assertion can compare and print. */
final class Tables {
  private Tables() {}

  static List<List<@Nullable Object>> rows(List<Column> columns) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int index = 0; !columns.isEmpty() && index < columns.get(0).length(); index++) {
      List<@Nullable Object> row = new ArrayList<>();
      for (Column column : columns) {
        row.add(Values.get(column, index));
      }
      rows.add(row);
    }
    return rows;
  }

  static List<List<@Nullable Object>> rows(Table table) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    table.batches().forEach(batch -> rows.addAll(rows(batch)));
    return rows;
  }

  static List<String> columnNames(Table table) {
    return table.schema().fields().stream().map(Field::name).toList();
  }
}

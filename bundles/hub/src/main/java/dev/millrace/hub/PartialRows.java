package dev.millrace.hub;

import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Marks the rows of a subscriber's table that cover only part of a recording. That happens because
 * subscribers see only the data in memory.
 */
final class PartialRows {
  private PartialRows() {}

  /**
   * Adds the column {@code partial}. It is true in a row whose {@code recording} has rows that are
   * not in memory. In a row that names no recording, it is true if any recording has such rows.
   */
  static Table mark(StateTable table, List<StoreId> all, Snapshot memory) {
    Set<String> partial = new HashSet<>();
    for (StoreId id : all) {
      StoreView view = memory.store(id);
      if (!id.isBlueprint() && (view == null || !view.horizon().isNone())) {
        partial.add(id.toString());
      }
    }
    List<String> names = table.fields().stream().map(Field::name).toList();
    int recording = names.indexOf("recording");
    ColumnBuilder flags = new ColumnBuilder(DataType.of(TypeKind.BOOL));
    Set<String> known = all.stream().map(StoreId::toString).collect(Collectors.toSet());
    for (int row = 0; row < table.rowCount(); row++) {
      Object name = recording < 0 ? null : Values.get(table.columns().get(recording), row);
      Values.add(
          flags,
          (name instanceof String text && known.contains(text))
              ? partial.contains(text)
              : !partial.isEmpty());
    }
    String column = "partial";
    while (names.contains(column)) {
      column += "_";
    }
    List<Field> fields = new ArrayList<>(table.fields());
    fields.add(new Field(column, DataType.of(TypeKind.BOOL), true));
    List<Column> columns = new ArrayList<>(table.columns());
    columns.add(flags.build());
    String note =
        "a subscriber's table covers only the rows in memory, and "
            + partial.size()
            + (partial.size() == 1 ? " recording has" : " recordings have")
            + " others; query a recording for all its rows";
    return new Table(
        new TableSchema(fields, partial.isEmpty() ? Map.of() : Map.of(TableSchema.NOTES, note)),
        List.of(columns));
  }
}

package dev.millrace.internal.inputs;

import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.PlainTypes;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table with its dictionary, run-end, large and view columns unpacked, since converters write
 * only plain types. A query's result is plain already, but a hub keeps a table as it was sent.
 */
public final class PlainTable implements TableReader {
  /** Unpacked values can take any multiple of their packed size, so a batch ends at about this. */
  private static final long BATCH_BYTES = 16 << 20;

  private final TableReader source;
  private final TableSchema schema;
  private List<Column> batch = List.of();
  private int nextRow;

  private PlainTable(TableReader source, TableSchema schema) {
    this.source = source;
    this.schema = schema;
  }

  /**
   * The rest of a table, which the caller still has to close.
   *
   * @throws MalformedDataException if a column has no plain form
   */
  public static TableReader of(TableReader table) {
    List<Field> fields = table.schema().fields().stream().map(PlainTable::plain).toList();
    return fields.equals(table.schema().fields())
        ? table
        : new PlainTable(table, new TableSchema(fields, table.schema().metadata()));
  }

  private static Field plain(Field column) {
    try {
      return PlainTypes.isPlain(column.type())
          ? column
          : new Field(column.name(), PlainTypes.of(column.type()), true, column.metadata());
    } catch (MalformedDataException e) {
      throw new MalformedDataException("column '" + column.name() + "': " + e.getMessage());
    }
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public @Nullable List<Column> next() {
    while (batch.isEmpty() || nextRow == batch.get(0).length()) {
      List<Column> following = source.next();
      if (following == null) {
        return null;
      }
      batch = following;
      nextRow = 0;
    }
    int first = nextRow;
    for (long bytes = 0; bytes < BATCH_BYTES && nextRow < batch.get(0).length(); nextRow++) {
      for (Column column : batch) {
        bytes += PlainTypes.bytes(column, nextRow, nextRow + 1, BATCH_BYTES);
      }
    }
    List<Column> unpacked = new ArrayList<>();
    for (int i = 0; i < batch.size(); i++) {
      ColumnBuilder column = new ColumnBuilder(schema.fields().get(i).type());
      PlainTypes.append(column, batch.get(i), first, nextRow);
      unpacked.add(column.build());
    }
    return unpacked;
  }
}

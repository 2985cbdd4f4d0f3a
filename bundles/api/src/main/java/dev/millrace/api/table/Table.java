package dev.millrace.api.table;

import dev.millrace.chunk.arrow.Column;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table in memory. It is immutable. Each batch has a column per field, all of one length. */
public record Table(TableSchema schema, List<List<Column>> batches) {
  public Table {
    batches = batches.stream().map(List::copyOf).toList();
  }

  /** Reads all remaining batches of a reader into memory. The reader stays open. */
  public static Table of(TableReader reader) {
    List<List<Column>> batches = new ArrayList<>();
    for (List<Column> batch = reader.next(); batch != null; batch = reader.next()) {
      batches.add(batch);
    }
    return new Table(reader.schema(), batches);
  }

  public long rowCount() {
    return batches.stream().mapToLong(batch -> batch.isEmpty() ? 0 : batch.get(0).length()).sum();
  }

  /** Returns a new reader that begins at the table's first batch. */
  public TableReader reader() {
    Iterator<List<Column>> rest = batches.iterator();
    return new TableReader() {
      @Override
      public TableSchema schema() {
        return schema;
      }

      @Override
      public @Nullable List<Column> next() {
        return rest.hasNext() ? rest.next() : null;
      }
    };
  }
}

package dev.millrace.api.table;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.arrow.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Reads a table batch by batch. Only one thread may use a reader, but the columns that it returns
 * are immutable, and may be kept and shared.
 */
@ConsumerType
public interface TableReader extends AutoCloseable {
  TableSchema schema();

  /**
   * The next rows, as one column per field, all of one length.
   *
   * @return null at the end
   * @throws InputException if the input is damaged
   */
  @Nullable List<Column> next();

  @Override
  default void close() {}

  /**
   * Returns a reader of this table's remaining batches, with the schema's metadata replaced.
   * Closing the new reader closes this one.
   */
  default TableReader withMetadata(Map<String, String> metadata) {
    TableReader source = this;
    TableSchema changed = new TableSchema(schema().fields(), metadata);
    return new TableReader() {
      @Override
      public TableSchema schema() {
        return changed;
      }

      @Override
      public @Nullable List<Column> next() {
        return source.next();
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }
}

package dev.millrace.api.table;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.arrow.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A table, batch by batch. For one thread, but the columns that it gives are immutable and may be
 * kept.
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

  /** The rest of this table, with other metadata. Closing it closes this. */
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

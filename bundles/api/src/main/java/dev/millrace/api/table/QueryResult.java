package dev.millrace.api.table;

import dev.millrace.chunk.arrow.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The rows that answer a query. Only one thread may use a result. */
@ProviderType
public interface QueryResult extends TableReader {
  /**
   * Sentences that the user should see with the rows, such as a warning that rows are missing. The
   * list may grow until the last batch has been read.
   */
  List<String> notes();

  /** A table without notes. Closing the result closes the table. */
  static QueryResult of(TableReader table) {
    return new QueryResult() {
      @Override
      public TableSchema schema() {
        return table.schema();
      }

      @Override
      public @Nullable List<Column> next() {
        return table.next();
      }

      @Override
      public List<String> notes() {
        return List.of();
      }

      @Override
      public void close() {
        table.close();
      }
    };
  }
}

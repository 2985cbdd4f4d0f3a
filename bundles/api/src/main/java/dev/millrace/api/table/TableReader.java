package dev.millrace.api.table;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.arrow.Column;
import java.util.List;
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
}

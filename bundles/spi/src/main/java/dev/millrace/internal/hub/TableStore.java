package dev.millrace.internal.hub;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.internal.log.Log;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The tables that a hub keeps as they are. Any thread may use it. */
@ProviderType
public interface TableStore {
  /** The service that opens one. */
  @ProviderType
  interface Provider {
    /**
     * Loads the tables of a folder.
     *
     * @param folder null to keep tables in memory alone
     * @param memory told the bytes in use whenever they change
     */
    TableStore open(@Nullable Path folder, long maxBytes, LongConsumer memory, Log log);
  }

  /** A table that is kept. */
  record Entry(String name, Table table, long bytes) {}

  /**
   * Keeps all that the reader gives, in place of any table of that name, and returns when it is on
   * disk. If this fails, nothing has changed.
   *
   * @throws dev.millrace.chunk.error.LimitExceededException if the tables would take too much
   *     memory
   */
  Entry put(String name, TableReader rows);

  /** Oldest first. A table that was replaced is a new object. */
  List<Entry> tables();

  /** False if there is no such table. */
  boolean drop(String name);

  long bytes();
}

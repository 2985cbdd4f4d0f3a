package dev.millrace.internal.hub;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that stores a hub's kept tables: plain tables that are not converted to recordings.
 * Any thread may use it.
 */
@ProviderType
public interface TableStore {
  /** The service's configuration id (PID). */
  String CONFIGURATION = "millrace.tables";

  /** The folder in a data directory that has an Arrow stream for each table. */
  String FOLDER = "tables";

  /** The key of a table's name in the metadata of its stream. */
  String NAME_KEY = "millrace:table_name";

  /**
   * A table that is kept. Its time, in milliseconds since 1970, is greater than that of the table
   * it replaced.
   */
  record Entry(String name, Table table, long bytes, long time) {}

  /**
   * Stores the reader's rows as a table, replacing any of that name, and returns when it is on
   * disk. If this fails, nothing has changed.
   *
   * @throws dev.millrace.chunk.error.LimitExceededException if the tables would take too much
   *     memory
   */
  Entry put(String name, TableReader rows);

  /**
   * Like {@link #put}, for a table that another hub stored at the given time. It does nothing if
   * this store's table of that name is at least as new.
   */
  Entry putCopy(String name, TableReader rows, long time);

  /**
   * All tables, oldest first. Replacing a table gives a new object, so callers can detect that by
   * identity.
   */
  List<Entry> tables();

  /** Deletes a table, and returns false if there was none of that name. */
  boolean drop(String name);

  long bytes();
}

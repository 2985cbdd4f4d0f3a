package dev.millrace.internal.hub;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The service with the tables that a hub keeps as they are. Any thread may use it. */
@ProviderType
public interface TableStore {
  /** The id of its configuration. */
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
   * Keeps all that the reader gives, in place of any table of that name, and returns when it is on
   * disk. If this fails, nothing has changed.
   *
   * @throws dev.millrace.chunk.error.LimitExceededException if the tables would take too much
   *     memory
   */
  Entry put(String name, TableReader rows);

  /**
   * Likewise for a table that another hub kept at some time, unless this store has one of that name
   * that is as new.
   */
  Entry putCopy(String name, TableReader rows, long time);

  /** Oldest first. A table that was replaced is a new object. */
  List<Entry> tables();

  /** False if there is no such table. */
  boolean drop(String name);

  long bytes();
}

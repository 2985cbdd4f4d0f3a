package dev.millrace.internal.hub;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service for a hub's tables: the kept tables that clients have sent, the subscribers' tables,
 * and "catalog", which lists those and the recordings.
 */
@ProviderType
public interface HubTables {
  List<String> names() throws InterruptedException;

  /** The kept tables, by name. */
  Map<String, Table> kept();

  /** Returns a table by its name. Only a subscriber's table uses the options. */
  Table table(String name, Map<String, String> options) throws InterruptedException;

  /**
   * Stores a table, replacing any of that name, and returns when it is on disk.
   *
   * @throws HubFullException if the tables would take too much memory
   */
  Table keep(String name, TableReader rows) throws InterruptedException;

  /**
   * Stores a table that another hub has forwarded, unless this hub's table of that name is at least
   * as new. {@code time} is when the other hub stored it, in milliseconds since 1970.
   */
  void keepCopy(String name, TableReader rows, long time) throws InterruptedException;

  void drop(String name);

  /** Starts a viewer's feed of the kept tables. */
  Feed follow();

  /** Gives all kept tables, and then each table that is added or replaced. For one thread. */
  @ProviderType
  interface Feed {
    /** The next table, or null if none has come after a short wait. */
    TableStore.@Nullable Entry next() throws InterruptedException;
  }
}

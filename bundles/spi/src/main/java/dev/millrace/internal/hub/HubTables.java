package dev.millrace.internal.hub;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that has a hub's tables: the kept ones, those of its subscribers, and "catalog",
 * which lists them and the recordings.
 */
@ProviderType
public interface HubTables {
  List<String> names() throws InterruptedException;

  /** The kept tables, by name. */
  Map<String, Table> kept();

  /** The options are for a subscriber's table. */
  Table table(String name, Map<String, String> options) throws InterruptedException;

  /**
   * Keeps a table in place of any of that name, and returns when it is on disk.
   *
   * @throws HubFullException if the tables would take too much memory
   */
  Table keep(String name, TableReader rows) throws InterruptedException;

  /**
   * Likewise for a table that another hub kept at some time, unless this hub has one of that name
   * that is as new.
   */
  void keepCopy(String name, TableReader rows, long time) throws InterruptedException;

  void drop(String name);

  /** Starts a viewer's feed of the kept tables. */
  Feed follow();

  /** The kept tables, and then each that comes or is replaced. For one thread. */
  @ProviderType
  interface Feed {
    /** Null if none has come within a moment. */
    TableStore.@Nullable Entry next() throws InterruptedException;
  }
}

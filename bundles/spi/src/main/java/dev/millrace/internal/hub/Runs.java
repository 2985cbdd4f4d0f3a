package dev.millrace.internal.hub;

import dev.millrace.api.table.QueryResult;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** Recordings and tables that can be listed and queried, whether they are in a hub or in files. */
@ProviderType
public interface Runs extends AutoCloseable {
  /**
   * Describes the chosen recordings, newest first. If the choice is {@link RecordingChoice#ALL},
   * the blueprints follow them.
   */
  List<StoreStatus> stores(RecordingChoice choice) throws InterruptedException;

  /** The paths of the entities that any of the chosen recordings has, in order. */
  List<String> entities(RecordingChoice choice) throws InterruptedException;

  /** Starts a query. The caller closes the result. */
  QueryResult query(QueryRequest request);

  /** The names of the kept tables, those of subscribers, and "catalog". */
  List<String> tableNames() throws InterruptedException;

  /**
   * Starts reading a table. Only a subscriber's table uses the options. The caller closes the
   * result.
   */
  QueryResult table(String name, Map<String, String> options) throws InterruptedException;

  @Override
  void close();
}

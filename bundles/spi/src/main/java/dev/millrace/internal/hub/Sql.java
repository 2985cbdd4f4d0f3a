package dev.millrace.internal.hub;

import dev.millrace.api.table.QueryResult;
import org.osgi.annotation.versioning.ProviderType;

/** The service that runs SQL in this process, on rows that it fetches as it needs them. */
@ProviderType
public interface Sql {
  /** The bundle set that offers it. */
  String SET = "sql";

  /**
   * Runs a statement. The caller closes the result.
   *
   * @param scope gives the recordings, and the range on an index, that the tables are limited to
   * @param memoryBytes the memory that the statement may use before it spills to temporary files
   */
  QueryResult run(String statement, Runs runs, QueryRequest scope, long memoryBytes)
      throws InterruptedException;
}

package dev.millrace.api.table;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The rows that answer a query. For one thread. */
@ProviderType
public interface QueryResult extends TableReader {
  /**
   * What its reader should know, a sentence each. The list may grow until the last batch is read.
   */
  List<String> notes();
}

package dev.millrace.tables;

import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.log.Log;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Opens table stores. */
@Component
public final class TablesComponent implements TableStore.Provider {
  @Override
  public TableStore open(@Nullable Path folder, long maxBytes, LongConsumer memory, Log log) {
    return new KeptTables(folder == null ? null : new TableFiles(folder), maxBytes, memory, log);
  }
}

package dev.millrace.internal.journal;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import org.osgi.annotation.versioning.ProviderType;

/** A data directory as it was when it was opened, without what was dropped. For one thread. */
@ProviderType
public interface DataDirectory extends AutoCloseable {
  /**
   * One of its .rrd files.
   *
   * @param finished false if it has no footer yet, and may end inside a message
   */
  record File(ByteSource bytes, boolean finished) {}

  /** Oldest first. They may still hold stores that were dropped. */
  List<File> files();

  /** In order of first appearance. */
  List<StoreSummary> summaries();

  /**
   * Indexes some stores through the files' footers, for use until the directory is closed. A cell
   * may be in several of their chunks.
   *
   * @throws dev.millrace.chunk.error.LimitExceededException if they have more than so many chunks
   */
  List<ChunkSource> stores(
      Set<StoreId> stores, BiPredicate<StoreId, EntityPath> entities, long maxChunks);

  /** Likewise, however many they have. */
  default List<ChunkSource> stores(Set<StoreId> stores, BiPredicate<StoreId, EntityPath> entities) {
    return stores(stores, entities, Long.MAX_VALUE);
  }

  /** All its messages, in order. */
  MessageSource messages();

  @Override
  void close();
}

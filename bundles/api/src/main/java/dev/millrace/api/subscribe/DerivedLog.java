package dev.millrace.api.subscribe;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import org.osgi.annotation.versioning.ProviderType;

/** A subscriber's own lane into the store. Any thread may use it. */
@ProviderType
public interface DerivedLog {
  /**
   * Queues a chunk. Its rows get new ids, which mark them as this subscriber's: other subscribers
   * get them, and one of this name never does, not even from a snapshot or a file.
   *
   * <p>A subscriber that is restarted or updated gets the stored rows again. A row that it then
   * logs with the same entity, times and cells as before is not stored a second time.
   *
   * <p>It waits while the lane is full, or another subscriber holds ingestion back, but never for
   * itself or for one that is waiting here too. That time does not count towards the timeout. Once
   * the subscriber is removed or cut off, it does nothing.
   */
  void log(StoreId store, Chunk chunk);
}

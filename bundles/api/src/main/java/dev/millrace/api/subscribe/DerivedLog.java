package dev.millrace.api.subscribe;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import org.osgi.annotation.versioning.ProviderType;

/** Lets a subscriber log rows that it has computed into the store. Any thread may use it. */
@ProviderType
public interface DerivedLog {
  /**
   * Queues a chunk for ingestion. The rows get new ids, which mark them as this subscriber's. Other
   * subscribers receive the rows, but a subscriber of the same name never does, not even from a
   * snapshot or a file. So a subscriber cannot trigger itself in a loop.
   *
   * <p>A subscriber that is restarted or updated receives the stored rows again, and may log its
   * results again. A row with the same entity, times and cells as before is not stored a second
   * time.
   *
   * <p>This method waits while the log's queue is full, or while another subscriber holds ingestion
   * back. To avoid deadlock, it never waits for the calling subscriber, or for a subscriber that is
   * itself waiting in this method. The wait does not count towards the subscriber's timeout. Once
   * the subscriber has been removed or has failed, this method does nothing.
   */
  void log(StoreId store, Chunk chunk);
}

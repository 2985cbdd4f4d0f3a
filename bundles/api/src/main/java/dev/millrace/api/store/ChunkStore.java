package dev.millrace.api.store;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The service that holds recordings and blueprints in memory. Any thread may call it. */
@ProviderType
public interface ChunkStore {
  /** The latest commit. It takes no lock and copies nothing. */
  Snapshot snapshot();

  /**
   * Starts following the store.
   *
   * @param known one of its snapshots, all of which is passed over; null to begin with all that is
   *     stored
   */
  StoreFeed follow(@Nullable Snapshot known);

  /**
   * Takes the one right to write. Inside Felix the {@code Ingestor} holds it.
   *
   * @throws IllegalStateException if another writer is open
   */
  StoreWriter openWriter();

  /**
   * Says where the rows that leave memory are kept, or with null that they are gone. The journal
   * calls it.
   */
  void setPast(@Nullable Past past);
}

package dev.millrace.api.store;

import org.osgi.annotation.versioning.ProviderType;

/** The service that holds recordings and blueprints in memory. */
@ProviderType
public interface ChunkStore {
  /** The latest commit. It takes no lock and copies nothing. */
  Snapshot snapshot();

  /**
   * Takes the one right to write. Inside Felix the {@code Ingestor} holds it.
   *
   * @throws IllegalStateException if another writer is open
   */
  StoreWriter openWriter();
}

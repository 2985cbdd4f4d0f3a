package dev.millrace.api.store;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The service that holds recordings and blueprints in memory. Any thread may call it. */
@ProviderType
public interface ChunkStore {
  /** Returns the store as of the latest commit. This takes no lock and copies nothing. */
  Snapshot snapshot();

  /**
   * Returns a feed of the store's present and future contents.
   *
   * @param known a snapshot of this store, whose contents the feed leaves out; null to begin with
   *     everything that is stored
   */
  StoreFeed follow(@Nullable Snapshot known);

  /**
   * Opens the store's writer, of which only one may be open at a time. When Millrace runs in OSGi,
   * the {@code Ingestor} holds the writer.
   *
   * @throws IllegalStateException if another writer is open
   */
  StoreWriter openWriter();

  /**
   * Tells the store where the rows that leave memory are kept. Null means that they are not kept
   * anywhere. The journal calls this.
   */
  void setPast(@Nullable Past past);
}

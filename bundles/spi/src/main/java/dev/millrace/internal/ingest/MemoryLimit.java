package dev.millrace.internal.ingest;

import dev.millrace.api.store.Snapshot;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that keeps the store within a memory limit. It does so by collection, which removes
 * the rows of the oldest commits from memory.
 */
@ProviderType
public interface MemoryLimit {
  /** A snapshot whose memory counts against the limit. */
  @ProviderType
  interface Pin extends AutoCloseable {
    Snapshot snapshot();

    @Override
    void close();
  }

  /** Sets the limit. Until this is called, no rows are removed. */
  void set(MemoryBudget budget);

  /** Says how much of the limit is in use outside the store, by kept tables. */
  void reserve(long bytes);

  /**
   * Says how much memory readings hold. Collection makes room for it, but sources do not wait for
   * that.
   */
  void reserveForReadings(long bytes);

  MemoryStats stats();

  /**
   * Takes a snapshot for a long read. What it keeps alive counts against the limit until it is
   * closed.
   *
   * @param tooOld called once, on another thread, when the snapshot keeps more alive than {@link
   *     MemoryBudget#pinned}. It must tell the reader to give up, and return without waiting.
   */
  Pin pin(Runnable tooOld);
}

package dev.millrace.internal.ingest;

import dev.millrace.api.store.Snapshot;
import org.osgi.annotation.versioning.ProviderType;

/** The service that keeps the store within a limit, by collecting its oldest commits. */
@ProviderType
public interface MemoryLimit {
  /** A snapshot whose memory is counted. */
  @ProviderType
  interface Pin extends AutoCloseable {
    Snapshot snapshot();

    @Override
    void close();
  }

  /** Until this is called, nothing is collected. */
  void set(MemoryBudget budget);

  /** Says how much of the limit is in use outside the store, by kept tables. */
  void reserve(long bytes);

  /** Says how much readings hold. Collection makes room for that, but no source waits for it to. */
  void reserveForReadings(long bytes);

  MemoryStats stats();

  /**
   * Takes a snapshot for a long read. What it keeps alive counts against the limit until it is
   * closed.
   *
   * @param tooOld called once, on another thread, when that is more than {@link
   *     MemoryBudget#pinned}. It must make the reader give up, and not wait for that.
   */
  Pin pin(Runnable tooOld);
}

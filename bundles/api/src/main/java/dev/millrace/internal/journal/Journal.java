package dev.millrace.internal.journal;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.StoreId;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** A data directory that is being written. Any thread may use it. */
@ProviderType
public interface Journal {
  /**
   * Loads what fits in memory into an empty store, and from then on appends each of its commits.
   * Called again with the next pipeline, once the last one is closed.
   *
   * @return what the loading took
   */
  IngestStats restore(Ingestor ingestor) throws InterruptedException;

  /**
   * Waits until all that is committed is on disk, which on a full disk may take for ever.
   *
   * @param finished the stores whose source has ended, so that a crash does not cut them off
   * @return false if the disk could not confirm it, or the journal was closed first
   */
  boolean sync(Set<StoreId> finished) throws InterruptedException;

  /** What is on disk. */
  List<StoreSummary> stores();

  JournalStats stats();

  /** Why it has stopped for good; null while it works, or waits for the disk. */
  @Nullable String failure();

  /** Writes and syncs what is left, and unlocks the directory; false if it could not, in time. */
  boolean close(Duration deadline);
}

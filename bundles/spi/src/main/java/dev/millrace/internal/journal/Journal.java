package dev.millrace.internal.journal;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.read.Shelf;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The service of a data directory that is being written. Any thread may use it. */
@ProviderType
public interface Journal extends Health {
  /** The id of its configuration. */
  String CONFIGURATION = "millrace.journal";

  /**
   * Follows a pipeline from now on, and appends all that its store has and the journal lacks. A
   * store that is new first gets the newest rows. It is called again with the next pipeline, once
   * the last one is closed.
   *
   * @return what the loading took
   */
  IngestStats restore(Ingestor ingestor) throws InterruptedException;

  /**
   * Completes, on any thread, when all that is committed is on disk. On a full disk that may never
   * happen. The result is false if the disk could not confirm it, or the journal was closed first.
   *
   * @param finished the stores whose source has ended, so that a crash does not cut them off
   */
  CompletionStage<Boolean> whenSynced(Set<StoreId> finished);

  /** Waits for {@link #whenSynced}, and returns its result. */
  boolean sync(Set<StoreId> finished) throws InterruptedException;

  /**
   * Waits until the drops that are committed would outlast a crash. That works on a full disk too;
   * false if the disk takes no change at all.
   */
  boolean awaitDrops() throws InterruptedException;

  /** Every committed row, whether it has reached the disk yet or not. */
  Shelf shelf();

  /** Whether a reader has met damage in a file that has rows of this store. */
  boolean isDamaged(StoreId store);

  /**
   * Whether {@link #noteLoaded} was called with this text, and the journal still has those stores.
   */
  boolean hasLoaded(String file);

  /**
   * Remembers across restarts that a file is in the journal.
   *
   * @param file one line without tabs, which identifies the file and its content
   */
  void noteLoaded(String file, Set<StoreId> stores) throws IOException;

  /**
   * Lets sources pass the disk limit from now on, so that a hub that stops can store what it has
   * received.
   */
  void drain();

  /** What is on disk, without the rows that known damage has taken. */
  List<StoreSummary> stores();

  JournalStats stats();

  /** Tells the data directory from every other, and from its backups. */
  String id();

  /**
   * Whether retention may delete a recording: it has had no data since then, is not tagged
   * keep=true, and does not wait to be forwarded.
   */
  boolean mayExpire(StoreId store, Instant cutoff);

  /** Null unless the journal is forwarded. */
  @Nullable Outbox outbox();

  /** Starts a backup of everything that was committed before the call. The caller closes it. */
  Backup backup() throws InterruptedException;

  /** Why the journal has stopped for good, or null while it works or waits for the disk. */
  @Nullable String failure();

  /** Writes and syncs what is left, and unlocks the directory; false if it could not, in time. */
  boolean close(Duration deadline);
}

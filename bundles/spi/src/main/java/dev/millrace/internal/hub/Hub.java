package dev.millrace.internal.hub;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.ingest.MemoryBudget;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service through which data enters a hub, and through which viewers follow it. Any thread may
 * use it.
 */
@ProviderType
public interface Hub extends Health {
  /** The service's configuration id (PID). */
  String CONFIGURATION = "millrace.hub";

  /** The id of the configuration that says how long recordings stay. */
  String RETENTION = "millrace.retention";

  MemoryBudget memory();

  Clients clients();

  /** As {@link dev.millrace.internal.journal.Journal#id}; null without a journal. */
  @Nullable String id();

  /**
   * Completes when the hub is ready to take data, with the counts of what it loaded from the
   * journal.
   */
  CompletionStage<IngestStats> ready();

  /** Completes with the cause if the hub fails and can store nothing more. */
  CompletionStage<String> failure();

  /**
   * Whether the hub takes data now. This is false while it loads its journal, and most other
   * methods wait until that is done.
   */
  boolean isReady();

  /**
   * Why a writer could not rely on the hub now, such as a full disk or a thread that has died. Null
   * if all is well.
   */
  @Override
  @Nullable String problem();

  /** Whether writers are held back until there is room on the disk. */
  boolean waitsForDisk();

  HubStatus status() throws InterruptedException;

  /**
   * Opens a new source of data. {@code problems} is told of each damaged message at once, on any
   * thread.
   */
  HubSource openSource(DamagePolicy onDamage, Consumer<InputException> problems);

  /**
   * Ingests all messages of a source in this process, and returns when they are stored and synced.
   */
  IngestStats ingest(MessageSource source, DamagePolicy onDamage) throws InterruptedException;

  /**
   * Prepares to load a file that should enter the journal only once, even across restarts.
   *
   * @param file one line without tabs, which identifies the file, its content and how it is read
   */
  FileLoad load(String file);

  /** One file on its way into the hub. For one thread. */
  @ProviderType
  interface FileLoad {
    /**
     * Whether an earlier run of the hub has loaded the file, and none of its data has been dropped
     * since.
     */
    boolean isInJournal();

    /**
     * Works like {@link Hub#ingest}, and records the file as loaded once all its data is durable.
     */
    IngestStats ingest(MessageSource source, DamagePolicy onDamage) throws InterruptedException;
  }

  /** Starts a viewer's feed, which the caller closes. */
  Feed follow(Clients.Client viewer) throws InterruptedException;

  /**
   * The messages for one viewer: first the data in memory, and then each new row. For one thread.
   */
  @ProviderType
  interface Feed extends AutoCloseable {
    /** The next message; null if none has come within a few milliseconds. */
    @Nullable Message next() throws InterruptedException;

    @Override
    void close();
  }

  /**
   * Begins the shutdown. Sources stop waiting for the hub to load or for room under the disk limit,
   * so that they can store the data they already have.
   */
  void drain();

  /**
   * Lets subscribers finish, then syncs and closes the journal. Returns false if some data may be
   * lost.
   */
  boolean stop(Duration deadline) throws InterruptedException;
}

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
  /** The id of its configuration. */
  String CONFIGURATION = "millrace.hub";

  /** The id of the configuration that says how long recordings stay. */
  String RETENTION = "millrace.retention";

  MemoryBudget memory();

  Clients clients();

  /** As {@link dev.millrace.internal.journal.Journal#id}; null without a journal. */
  @Nullable String id();

  /** Completes when it takes data, with what was loaded from the journal. */
  CompletionStage<IngestStats> ready();

  /** Completes with the cause, if it can store nothing more. */
  CompletionStage<String> failure();

  /** Whether it takes data now. While it loads its journal it does not, and most methods wait. */
  boolean isReady();

  /**
   * Why a writer could not rely on it now, such as a full disk or a thread that has died; null if
   * all is well.
   */
  @Override
  @Nullable String problem();

  /** Whether writers are held back until there is room on the disk. */
  boolean waitsForDisk();

  HubStatus status() throws InterruptedException;

  /** Begins a source. The listener hears of each damaged message at once, on any thread. */
  HubSource openSource(DamagePolicy onDamage, Consumer<InputException> problems);

  /** Takes all of a source in this process, and returns when it is stored and synced. */
  IngestStats ingest(MessageSource source, DamagePolicy onDamage) throws InterruptedException;

  /**
   * Begins the loading of a file that should enter the journal only once.
   *
   * @param file one line without tabs, which identifies the file, its content and how it is read
   */
  FileLoad load(String file);

  /** One file on its way into the hub. For one thread. */
  @ProviderType
  interface FileLoad {
    /** Whether an earlier start has loaded it, and nothing of it has been dropped since. */
    boolean isInJournal();

    /** As {@link Hub#ingest}. It notes the file as loaded once all of it is durable. */
    IngestStats ingest(MessageSource source, DamagePolicy onDamage) throws InterruptedException;
  }

  /** Starts a viewer's feed, which the caller closes. */
  Feed follow(Clients.Client viewer) throws InterruptedException;

  /** What is in memory, and then each new row. For one thread. */
  @ProviderType
  interface Feed extends AutoCloseable {
    /** The next message; null if none has come within a few milliseconds. */
    @Nullable Message next() throws InterruptedException;

    @Override
    void close();
  }

  /**
   * Begins the end: sources no longer wait for the hub to load or for the disk limit, so they can
   * store what they have.
   */
  void drain();

  /** Lets subscribers finish, and syncs and closes the journal; false if something may be lost. */
  boolean stop(Duration deadline) throws InterruptedException;
}

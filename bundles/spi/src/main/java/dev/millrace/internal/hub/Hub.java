package dev.millrace.internal.hub;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.internal.health.Health;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** A hub that runs in this process. Any thread may use it. */
@ProviderType
public interface Hub extends Health {
  /** The address at which it listens. */
  InetSocketAddress address();

  /** What a client on this machine connects to. */
  String url();

  /** Completes when it takes data, with what was loaded from the journal. */
  CompletionStage<IngestStats> ready();

  /** Completes with the cause, if it can store nothing more. */
  CompletionStage<String> failure();

  /**
   * Takes a source as it takes a client's call, and returns when all of it is stored and synced.
   */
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

  /**
   * Why a writer could not rely on it now, such as a full disk or a thread that has died; null if
   * all is well.
   */
  @Override
  @Nullable String problem();

  /** Whether it takes data now. While it loads its journal it does not, and most methods wait. */
  boolean isReady();

  HubStatus status() throws InterruptedException;

  /** What the console and others in this process can ask of it. */
  LocalAccess access();

  /**
   * Takes what its clients have sent, ends their calls, and syncs; false if something may be lost.
   */
  boolean stop(Duration deadline) throws InterruptedException;
}

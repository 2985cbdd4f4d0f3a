package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.journal.Journal;
import java.io.IOException;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A source in the hub's own process, such as a file that {@code serve} was given. For one thread.
 */
final class LocalSource implements Hub.FileLoad {
  /** How many bytes a batch may hold beside its largest message. */
  private static final long MAX_OTHER_BYTES = 2 << 20;

  private final RunningHub hub;
  private final @Nullable String file;
  private final BooleanSupplier stopped;

  /**
   * {@code file} identifies the file for the journal. With null, the journal does not remember that
   * the source was loaded.
   */
  LocalSource(RunningHub hub, @Nullable String file, BooleanSupplier stopped) {
    this.hub = hub;
    this.file = file;
    this.stopped = stopped;
  }

  @Override
  public boolean isInJournal() {
    Journal journal = hub.journal;
    return file != null && journal != null && journal.hasLoaded(file);
  }

  @Override
  public IngestStats ingest(MessageSource source, DamagePolicy onDamage)
      throws InterruptedException {
    long startNanos = System.nanoTime();
    JournaledSource target = new JournaledSource(hub, onDamage, problem -> {});
    IngestStats stats;
    Set<StoreId> stores;
    boolean durable;
    try {
      submitAll(source, target);
      stats = target.flush();
    } finally {
      stores = target.stores();
      durable = target.finish().toCompletableFuture().join();
    }
    if (file != null
        && durable
        && !stopped.getAsBoolean()
        && stores.stream().noneMatch(store -> hub.openStores.wasDroppedSince(store, startNanos))) {
      try {
        requireNonNull(hub.journal).noteLoaded(file, stores);
      } catch (IOException e) {
        hub.log.warn(
            "cannot note that a file is loaded, so the next start loads it again: "
                + InputException.describe(e));
      }
    }
    return stats;
  }

  private void submitAll(MessageSource source, JournaledSource target) throws InterruptedException {
    for (MessageBatch batch = source.next(target.batchMessages());
        batch != null && !stopped.getAsBoolean();
        batch = source.next(target.batchMessages())) {
      if (batch.bytes() > hub.memory().message() + MAX_OTHER_BYTES) {
        target.flush();
        throw new HubException(
            hub.clients().limits().tooLarge("the size of a message", batch.bytes()), false);
      }
      target.submit(batch);
    }
  }
}

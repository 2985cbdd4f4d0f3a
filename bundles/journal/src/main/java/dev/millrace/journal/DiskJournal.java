package dev.millrace.journal;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.journal.DataDirectory;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.journal.JournalStats;
import dev.millrace.internal.journal.Journals;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.internal.log.Log;
import dev.millrace.journal.directory.Catalog;
import dev.millrace.journal.directory.DirectoryReader;
import dev.millrace.journal.directory.Disk;
import dev.millrace.journal.directory.Segment;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A journal: a backlog that commits fill, a thread that appends it, and a thread for upkeep. */
public final class DiskJournal implements Journal {
  private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration DROP_DEADLINE = Duration.ofSeconds(15);

  private final JournalSettings settings;
  private final Catalog catalog;
  private final Log log;
  private final Space space;
  private final Backlog backlog;
  private final Appender appender;
  private final Upkeep upkeep;
  private final DamagedSegments damaged;

  private DiskJournal(JournalSettings settings, Catalog catalog, Log log) {
    this.settings = settings;
    this.catalog = catalog;
    this.log = log;
    this.space = new Space(settings, catalog, log);
    this.backlog = new Backlog(space);
    space.onRoom(backlog::wakeSources);
    this.damaged = new DamagedSegments(catalog, log);
    this.upkeep = new Upkeep(settings, catalog, space, damaged, log);
    this.appender = new Appender(catalog, space, backlog, upkeep::wake, log);
  }

  /** As {@link Journals#open}. */
  public static DiskJournal open(JournalSettings settings, Disk disk, Log log) {
    try {
      Catalog catalog = Catalog.open(settings.directory(), disk);
      DiskJournal journal;
      try {
        Recovery.repair(catalog, log);
        journal = new DiskJournal(settings, catalog, log);
        Recovery.checkSizes(catalog, journal.damaged.noting(problem -> {}));
      } catch (IOException | RuntimeException e) {
        catalog.close();
        throw e;
      }
      journal.appender.start();
      journal.upkeep.start();
      return journal;
    } catch (IOException e) {
      throw new InputException(
          settings.directory().toString(),
          "cannot be the data directory: "
              + (e instanceof FileAlreadyExistsException
                  ? "it is a file"
                  : InputException.describe(e)));
    }
  }

  @Override
  public IngestStats restore(Ingestor ingestor) throws InterruptedException {
    backlog.detach();
    await(backlog.request(Backlog.Kind.ROTATE, Set.of()), FOREVER);
    try (DirectoryReader reader = DirectoryReader.open(catalog.directory, damaged.logging())) {
      return Recovery.load(
          reader.segments(), settings.memory(), backlog.attachTo(ingestor), damaged.logging(), log);
    } finally {
      backlog.loaded();
    }
  }

  /** The answer, or false if it does not come in time. */
  private static boolean await(CompletableFuture<Boolean> answer, Duration deadline)
      throws InterruptedException {
    try {
      return answer.get(deadline.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  @Override
  public CompletionStage<Boolean> whenSynced(Set<StoreId> finished) {
    return backlog.request(Backlog.Kind.SYNC, finished).minimalCompletionStage();
  }

  @Override
  public boolean sync(Set<StoreId> finished) throws InterruptedException {
    return await(backlog.request(Backlog.Kind.SYNC, finished), FOREVER);
  }

  @Override
  public boolean catchUp() throws InterruptedException {
    CompletableFuture<Boolean> synced = backlog.request(Backlog.Kind.SYNC, Set.of());
    while (!synced.isDone() && !space.isFailing()) {
      await(synced, POLL);
    }
    return synced.getNow(false);
  }

  @Override
  public boolean awaitDrops() throws InterruptedException {
    for (Backlog.Drop drop : backlog.pendingDrops()) {
      if (!await(drop.recorded(), DROP_DEADLINE)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public DataDirectory read(Consumer<InputException> onDamage) {
    return DirectoryReader.open(catalog.directory, damaged.noting(onDamage));
  }

  @Override
  public boolean isDamaged() {
    return damaged.any();
  }

  @Override
  public boolean hasLoaded(String file) {
    return catalog.loaded.has(
        file, stores().stream().map(StoreSummary::id).collect(Collectors.toSet()));
  }

  @Override
  public void noteLoaded(String file, Set<StoreId> stores) throws IOException {
    catalog.loaded.add(file, stores);
  }

  @Override
  public void drain() {
    backlog.drain();
  }

  @Override
  public List<StoreSummary> stores() {
    Segment open = appender.current();
    return DirectoryReader.summarise(
        catalog.manifest().segments().stream()
            .map(
                segment ->
                    open != null
                            && segment.state() == Segment.State.OPEN
                            && segment.name().equals(open.name())
                        ? open.dropping(segment.droppedStores()::contains)
                        : segment)
            .flatMap(segment -> damaged.readableParts(segment).stream()));
  }

  @Override
  public @Nullable String problem() {
    return Health.of(appender::failure, appender::doubt, upkeep).problem();
  }

  @Override
  public @Nullable String failure() {
    return appender.failure();
  }

  @Override
  public JournalStats stats() {
    return new JournalStats(
        catalog.directory.toString(),
        space.usedBytes(),
        space.limit,
        settings.whenFull().toString(),
        catalog.manifest().segments().size(),
        backlog.bytes(),
        appender.syncs(),
        upkeep.compactions(),
        upkeep.deletedSegments(),
        space.shortage());
  }

  @Override
  public boolean close(Duration deadline) {
    backlog.detach();
    upkeep.stop();
    CompletableFuture<Boolean> last = backlog.request(Backlog.Kind.END, Set.of());
    try (catalog) {
      try {
        return await(last, deadline);
      } finally {
        appender.stop();
        upkeep.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (IOException e) {
      log.warn(catalog.directory + ": cannot unlock: " + InputException.describe(e));
      return false;
    }
  }
}

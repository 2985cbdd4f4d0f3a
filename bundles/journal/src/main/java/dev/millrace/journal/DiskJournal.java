package dev.millrace.journal;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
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
import org.jspecify.annotations.Nullable;

/** A journal: a backlog that commits fill, a thread that appends it, and a thread for upkeep. */
public final class DiskJournal implements Journal {
  private final JournalSettings settings;
  private final Catalog catalog;
  private final Log log;
  private final Space space;
  private final Backlog backlog;
  private final Appender appender;
  private final Upkeep upkeep;

  private DiskJournal(JournalSettings settings, Catalog catalog, Log log) {
    this.settings = settings;
    this.catalog = catalog;
    this.log = log;
    this.space = new Space(settings, catalog, log);
    this.backlog = new Backlog(space);
    space.onRoom(backlog::wakeSources);
    this.upkeep = new Upkeep(settings, catalog, space, log);
    this.appender = new Appender(catalog, space, backlog, upkeep::wake, log);
  }

  /** As {@link Journals#open}. */
  public static DiskJournal open(JournalSettings settings, Disk disk, Log log) {
    try {
      Catalog catalog = Catalog.open(settings.directory(), disk);
      try {
        Recovery.repair(catalog, log);
      } catch (IOException | RuntimeException e) {
        catalog.close();
        throw e;
      }
      DiskJournal journal = new DiskJournal(settings, catalog, log);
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
    backlog.request(Backlog.Kind.ROTATE, Set.of()).await();
    IngestStats stats = Recovery.load(catalog.directory, settings.memory(), ingestor, log);
    backlog.attachTo(ingestor);
    return stats;
  }

  @Override
  public boolean sync(Set<StoreId> finished) throws InterruptedException {
    return backlog.request(Backlog.Kind.SYNC, finished).await();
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
                        ? open
                        : segment)
            .flatMap(segment -> segment.liveParts().stream()));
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
    Backlog.Request last = backlog.request(Backlog.Kind.END, Set.of());
    try (catalog) {
      try {
        return last.await(deadline);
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

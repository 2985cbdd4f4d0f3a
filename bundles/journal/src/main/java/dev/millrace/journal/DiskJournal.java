package dev.millrace.journal;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.journal.Backup;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.journal.JournalStats;
import dev.millrace.internal.journal.Outbox;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.internal.log.Log;
import dev.millrace.internal.read.Shelf;
import dev.millrace.journal.directory.BackupSource;
import dev.millrace.journal.directory.Disk;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A journal: a backlog that commits fill, a thread that appends it, and a thread for compaction.
 */
public final class DiskJournal implements Journal {
  private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  /** How long a backup waits for a segment to be closed, and then for compaction. */
  private static final Duration BACKUP_DEADLINE = Duration.ofSeconds(60);

  private static final Duration DROP_DEADLINE = Duration.ofSeconds(15);

  private final JournalSettings settings;
  private final LockedDirectory locked;
  private final Log log;
  private final DiskBudget budget;
  private final Backlog backlog;
  private final Appender appender;
  private final SegmentCompactor compactor;
  private final DamagedSegments damaged;
  private final Staging staging;
  private final SegmentFiles files;
  private final Shelf shelf;
  private final Arrivals arrivals;
  private final KeepTags keep;
  private final @Nullable JournalOutbox outbox;

  /** Null until it is loaded. */
  private volatile @Nullable ChunkStore store;

  private DiskJournal(JournalSettings settings, LockedDirectory locked, Log log)
      throws IOException {
    this.settings = settings;
    this.locked = locked;
    this.log = log;
    this.budget = new DiskBudget(settings, locked, log);
    this.backlog = new Backlog(budget);
    budget.onRoom(backlog::wakeSources);
    this.damaged = new DamagedSegments(locked, log);
    this.staging = new Staging(locked, backlog, budget.backlogBytes / 2);
    this.files = new SegmentFiles(locked, damaged);
    this.shelf = new JournalShelf(locked, staging, files, damaged);
    this.arrivals = new Arrivals(locked);
    this.keep = new KeepTags(shelf, settings.memory());
    this.outbox = settings.forwarded() ? new JournalOutbox(locked, staging, arrivals) : null;
    this.compactor =
        new SegmentCompactor(
            settings, locked, budget, staging, files, damaged, arrivals, keep, log);
    this.appender = new Appender(locked, budget, backlog, staging, arrivals, compactor::wake, log);
  }

  /**
   * Locks a directory for writing, making it if need be, and cuts off what a crash has torn.
   *
   * @throws InputException if it is in use, of a later format, or cannot be written
   */
  public static DiskJournal open(JournalSettings settings, Disk disk, Log log) {
    try {
      LockedDirectory locked = LockedDirectory.open(settings.directory(), disk);
      DiskJournal journal;
      try {
        Recovery.repair(locked, log);
        journal = new DiskJournal(settings, locked, log);

      } catch (IOException | RuntimeException e) {
        locked.close();
        throw e;
      }
      journal.appender.start();
      journal.compactor.start();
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
    if (ingestor.store().equals(store)) {
      backlog.follow(ingestor);
      return IngestStats.NONE;
    }
    backlog.detach();
    await(backlog.request(Backlog.Kind.ROTATE, Set.of()), FOREVER);
    ingestor.store().setPast(null);
    try (PlainLease lease = new PlainLease(damaged.logging())) {
      Placements placements =
          locked.pins.pin(
              locked::placements,
              all -> all.manifest.segments().stream().map(Segment::name).toList(),
              lease);
      JournalPast past =
          new JournalPast(shelf, backlog, placements.manifest, settings.memory(), log);
      RecentRowsLoader warmUp =
          new RecentRowsLoader(placements, settings.memory(), place -> files.part(place, lease));
      boolean isWarm = warmUp.findsLoaded(ingestor.store().snapshot());
      CommitHook.Attachment target = backlog.attachTo(ingestor, past);
      IngestStats loaded = isWarm ? IngestStats.NONE : warmUp.load(target, lease.onDamage(), log);
      ingestor.store().setPast(past);
      warmUp.markUnloaded(ingestor.store().snapshot(), target);
      compactor.loaded(past);
      store = ingestor.store();
      return loaded;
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
  public boolean awaitDrops() throws InterruptedException {
    List<CompletableFuture<Boolean>> pending = new ArrayList<>();
    backlog.pendingDrops().forEach(drop -> pending.add(drop.recorded()));
    for (Backlog.Entry entry : backlog.entries()) {
      if (entry instanceof Backlog.Cut cut) {
        pending.add(cut.recorded());
      }
    }
    for (CompletableFuture<Boolean> recorded : pending) {
      if (!await(recorded, DROP_DEADLINE)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Shelf shelf() {
    return shelf;
  }

  @Override
  public boolean isDamaged(StoreId store) {
    return locked.placements().of(store).stream().anyMatch(place -> damaged.has(place.segment()));
  }

  @Override
  public boolean hasLoaded(String file) {
    return locked.loaded.has(file, Set.copyOf(shelf.ids()));
  }

  @Override
  public void noteLoaded(String file, Set<StoreId> stores) throws IOException {
    locked.loaded.add(file, stores);
  }

  @Override
  public void drain() {
    backlog.drain();
  }

  @Override
  public List<StoreSummary> stores() {
    Placements placements = locked.placements();
    Map<StoreId, StoreSummary> stores = new LinkedHashMap<>();
    Consumer<StoreSummary> add =
        part ->
            stores.merge(
                part.id(),
                part,
                (a, b) -> new StoreSummary(a.id(), a.rows() + b.rows(), a.chunks() + b.chunks()));
    placements
        .ids()
        .forEach(store -> placements.of(store).forEach(place -> add.accept(files.readable(place))));
    staging
        .inOpenSegment(placements)
        .forEach(
            (store, counts) -> add.accept(new StoreSummary(store, counts.rows(), counts.chunks())));
    return List.copyOf(stores.values());
  }

  @Override
  public @Nullable String problem() {
    return Health.of(appender::failure, appender::doubt, compactor).problem();
  }

  @Override
  public @Nullable String failure() {
    return appender.failure();
  }

  @Override
  public JournalStats stats() {
    return new JournalStats(
        locked.directory.toString(),
        budget.usedBytes(),
        budget.limit,
        settings.whenFull().toString(),
        locked.manifest().segments().size(),
        backlog.bytes(),
        appender.syncs(),
        compactor.compactions(),
        compactor.deletedSegments(),
        budget.shortage());
  }

  @Override
  public boolean mayExpire(StoreId id, Instant cutoff) {
    BooleanSupplier isOld =
        () -> {
          long last = arrivals.last(id);
          return last > 0 && last < cutoff.toEpochMilli();
        };
    // Rows get their arrival time only as they leave the queue, so the age is checked once more.
    return !id.isBlueprint()
        && isOld.getAsBoolean()
        && staging.find(id).unwritten().isEmpty()
        && isOld.getAsBoolean()
        && (outbox == null || !outbox.awaits(id))
        && !keep.has(id);
  }

  @Override
  public String id() {
    try {
      return locked.id();
    } catch (IOException e) {
      throw new InputException(locked.directory.toString(), InputException.describe(e));
    }
  }

  @Override
  public @Nullable Outbox outbox() {
    return outbox;
  }

  @Override
  public Backup backup() throws InterruptedException {
    if (!await(backlog.request(Backlog.Kind.ROTATE, Set.of()), BACKUP_DEADLINE)) {
      throw new HubException(
          "the hub cannot finish its newest segment, since its disk takes no writes; `millrace export` saves its recordings",
          false);
    }
    await(compactor.hurry(), BACKUP_DEADLINE);
    PlainLease lease = new PlainLease(damaged.logging());
    return new BackupSource(
        locked,
        locked.pins.pin(
            locked::manifest,
            manifest -> manifest.segments().stream().map(Segment::name).toList(),
            lease),
        lease::close);
  }

  @Override
  public boolean close(Duration deadline) {
    backlog.detach();
    compactor.stop();
    Optional.ofNullable(store).ifPresent(followed -> followed.setPast(null));
    CompletableFuture<Boolean> last = backlog.request(Backlog.Kind.END, Set.of());
    try (locked) {
      try {
        return await(last, deadline);
      } finally {
        appender.stop();
        compactor.awaitEnd();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (IOException e) {
      log.warn(locked.directory + ": cannot unlock: " + InputException.describe(e));
      return false;
    }
  }
}

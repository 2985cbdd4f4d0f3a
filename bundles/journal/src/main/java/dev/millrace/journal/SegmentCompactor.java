package dev.millrace.journal;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.log.Log;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The thread that decides what to do with closed segments, in order of urgency: delete what was
 * dropped, stay under the disk limit, and sort the rows into a file for each recording.
 */
final class SegmentCompactor implements Health {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  /**
   * Writing slower than this, in bytes a second, leaves time to regroup each segment as it comes.
   */
  private static final long CALM_RATE = 20 << 20;

  /** A pass writes a file for each store, so a pass over many stores waits longer for more data. */
  private static final long CALM_NANOS_PER_STORE = TimeUnit.MILLISECONDS.toNanos(30);

  private final boolean forwards;
  private final LockedDirectory locked;
  private final DiskBudget budget;
  private final Staging staging;
  private final SegmentFiles files;
  private final DamagedSegments damaged;
  private final Rewriter rewriter;
  private final Trimmer trimmer;
  private final Log log;
  private final VitalThread thread =
      new VitalThread("millrace-journal-compactor", "compacts and trims the journal", this::run);
  private final AtomicLong compactions = new AtomicLong();

  /**
   * The callers of {@link #hurry}. Each future completes when no segment is left to sort, or when
   * new segments come as fast as they are sorted.
   */
  private final Queue<CompletableFuture<Boolean>> hurries = new ConcurrentLinkedQueue<>();

  private boolean hurried;

  /** The segments of an earlier format, which may still lack an index. */
  private final Deque<String> unindexed = new ArrayDeque<>();

  /** The segments that {@link #mayPurge} has warned about. */
  private final Set<String> unpurgeable = new HashSet<>();

  /** The placements in which {@link #join} last found nothing to do. */
  private @Nullable Placements joined;

  private volatile long changedNanos = System.nanoTime();

  /** Null until the store is loaded. */
  private volatile @Nullable JournalPast past;

  SegmentCompactor(
      JournalSettings settings,
      LockedDirectory locked,
      DiskBudget budget,
      Staging staging,
      SegmentFiles files,
      DamagedSegments damaged,
      Arrivals arrivals,
      KeepTags keep,
      Log log) {
    this.forwards = settings.forwarded();
    this.locked = locked;
    this.budget = budget;
    this.staging = staging;
    this.files = files;
    this.damaged = damaged;
    this.log = log;
    this.rewriter =
        new Rewriter(locked, files, damaged, arrivals, settings.memory(), thread::isRetired);
    this.trimmer = new Trimmer(settings, locked, budget, staging, rewriter, keep, damaged, log);
    locked.manifest().segments().stream()
        .filter(segment -> segment.indexBytes() == 0)
        .map(Segment::name)
        .forEach(unindexed::add);
  }

  void start() {
    thread.start();
  }

  /** Allows the work that is not urgent, now that the hub has started. */
  void loaded(JournalPast current) {
    Optional.ofNullable(past).ifPresent(JournalPast::close);
    past = current;
  }

  /** Says that a segment was closed, or a store was dropped. */
  void wake() {
    changedNanos = System.nanoTime();
    thread.wake();
  }

  /**
   * Asks the thread to sort the closed segments now, so that a backup does not copy files that are
   * about to be replaced.
   */
  CompletableFuture<Boolean> hurry() {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    hurries.add(done);
    thread.wake();
    return done;
  }

  void stop() {
    thread.retire();
  }

  void awaitEnd() throws InterruptedException {
    thread.join(Duration.ofSeconds(2));
  }

  @Override
  public @Nullable String problem() {
    return thread.problem();
  }

  long compactions() {
    return compactions.get();
  }

  long deletedSegments() {
    return trimmer.deletedSegments();
  }

  private void run() throws InterruptedException {
    Recovery.checkSizes(locked, DamagePolicy.skip(damaged::note));
    long retryAt = System.nanoTime();
    String reported = "";
    while (!thread.isRetired()) {
      boolean worked = false;
      int waiting = hurries.size();
      hurried = waiting > 0;
      int logs = countLogs();
      try {
        if (System.nanoTime() - retryAt >= 0) {
          try {
            Optional.ofNullable(past).ifPresent(JournalPast::closeIdle);
            worked = step();
          } finally {
            locked.sweep();
          }
        }
      } catch (InputException damage) {
        log.warn(damage.getMessage() + "; compaction leaves the file as it is");
        // A read that merely failed has lost no bytes, and is tried again.
        worked =
            damage.lostBytes() > 0
                && damaged.note(damage)
                && !String.valueOf(damage.getMessage()).equals(reported);
        reported = String.valueOf(damage.getMessage());
        retryAt = System.nanoTime() + (worked ? 0 : RETRY_NANOS);
      } catch (CancellationException abandoned) {
        worked = true;
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        Throwable cause = e instanceof UncheckedIOException unchecked ? unchecked.getCause() : e;
        String problem =
            cause instanceof IOException failure
                ? InputException.describe(failure)
                : String.valueOf(cause);
        if (!thread.isRetired() && !problem.equals(reported)) {
          log.warn(locked.directory + ": compaction failed, and will be tried again: " + problem);
        }
        reported = problem;
        retryAt = System.nanoTime() + RETRY_NANOS;
      }
      if (!worked || (logs > 0 && countLogs() >= logs)) {
        for (int i = 0; i < waiting; i++) {
          hurries.remove().complete(true);
        }
      }
      budget.measure();
      thread.pause(worked ? 0 : POLL_NANOS);
    }
  }

  private int countLogs() {
    return (int) locked.manifest().segments().stream().filter(Segment::isLog).count();
  }

  /** False if there is nothing to do. */
  private boolean step() throws IOException {
    List<Segment> finished =
        locked.manifest().segments().stream()
            .filter(segment -> segment.state() != Segment.State.OPEN)
            .toList();
    return deleteEmptied(finished)
        || trimmer.trim(finished)
        || purge(finished)
        || (past != null && (regroup(finished) || index() || join(finished)));
  }

  /** The files go first, since a full disk may have no room for the change of the manifest. */
  private boolean deleteEmptied(List<Segment> finished) throws IOException {
    List<Segment> emptied = finished.stream().filter(Segment::isEmptied).toList();
    for (Segment segment : emptied) {
      if (!locked.pins.isPinned(segment.name())) {
        locked.delete(segment.name());
      }
    }
    if (!emptied.isEmpty()) {
      locked.update(manifest -> manifest.without(emptied));
    }
    return !emptied.isEmpty();
  }

  /**
   * Takes dropped stores and entities out of the segments that need the least room for that. Each
   * pass rewrites the whole manifest, so it takes many small segments together.
   */
  private boolean purge(List<Segment> finished) throws IOException {
    List<Segment> waiting =
        finished.stream()
            .filter(Segment::hasDropped)
            .filter(this::mayPurge)
            .sorted(Comparator.comparingLong(Segment::liveBytes))
            .toList();
    if (waiting.isEmpty() || !budget.hasRoomToPurge(waiting.get(0).liveBytes())) {
      return false;
    }
    if (waiting.get(0).state() == Segment.State.CHECKPOINT) {
      trimmer.checkpoint(waiting.subList(0, 1));
      return true;
    }
    long room = Math.min(budget.segmentBytes, (budget.limit - budget.usedBytes()) / 2);
    int count = 1;
    for (long bytes = waiting.get(0).liveBytes(); count < waiting.size(); count++) {
      Segment next = waiting.get(count);
      bytes += next.liveBytes() + Regrouping.FILE_OVERHEAD_BYTES;
      if (next.state() == Segment.State.CHECKPOINT
          || bytes > room
          || !budget.hasRoomFor(2 * bytes)) {
        break;
      }
    }
    compact(waiting.subList(0, count));
    return true;
  }

  private boolean mayPurge(Segment segment) {
    boolean possible = segment.state() == Segment.State.CHECKPOINT || rewriter.canRewrite(segment);
    if (!possible && unpurgeable.add(segment.name())) {
      log.warn(
          locked.directory.resolve(segment.name())
              + ": the file has a chunk that is too large for this ‹memory-limit›, so its dropped rows keep their disk space"
              + (forwards && !segment.isForwarded()
                  ? ", and its other rows are not forwarded,"
                  : "")
              + " until the hub runs with a higher limit");
    }
    return possible;
  }

  private void compact(List<Segment> segments) throws IOException {
    rewriter.compact(segments);
    compactions.addAndGet(segments.size());
  }

  /**
   * Forwarding counts in bytes of a segment, so a segment stays as it is until it has been
   * forwarded.
   */
  private boolean maySort(Segment segment) {
    return (!forwards || segment.isForwarded()) && rewriter.canRewrite(segment);
  }

  /**
   * A pass has both its old and its new files on disk for a while, so it is only as large as the
   * limit allows.
   */
  private boolean regroup(List<Segment> finished) throws IOException {
    List<Segment> logs = finished.stream().filter(Segment::isLog).filter(this::maySort).toList();
    if (logs.isEmpty() || !isDue(logs)) {
      return false;
    }
    long spare = budget.limit - budget.usedBytes();
    int count = 0;
    long bytes = 0;
    while (count < Math.min(logs.size(), 2 * Regrouping.SEGMENTS_PER_PASS)
        && (count == 0 || bytes + logs.get(count).diskBytes() <= spare / 2)
        && budget.hasRoomFor(2 * (bytes + logs.get(count).diskBytes()))) {
      bytes += logs.get(count++).diskBytes();
    }
    if (count == 0) {
      return false;
    }
    Placements placements = locked.placements();
    Set<StoreId> active = new HashSet<>(staging.inOpenSegment(placements).keySet());
    active.addAll(storesOf(logs.subList(count, logs.size())));
    long room = budget.hasRoomFor(spare) ? spare / 2 - bytes : bytes;
    Regrouping pass = plan(logs.subList(0, count), placements, room, active);
    if (storesOf(pass.inputs).size() * Regrouping.FILE_OVERHEAD_BYTES
        > Math.max(bytes / 4, spare / 4)) {
      return compactOne(logs.subList(0, count));
    }
    rewriter.regroup(pass);
    compactions.addAndGet(count);
    return true;
  }

  /**
   * Joins the small files of stores that have stopped growing, where a pass had no room to do so.
   */
  private boolean join(List<Segment> finished) throws IOException {
    Placements placements = locked.placements();
    if (placements.equals(joined) || finished.stream().anyMatch(Segment::isLog)) {
      return false;
    }
    Set<StoreId> active = staging.inOpenSegment(placements).keySet();
    long room = Math.min((budget.limit - budget.usedBytes()) / 4, 4 * budget.segmentBytes);
    List<Segment> lastFiles = new ArrayList<>();
    long bytes = 0;
    for (Iterator<StoreId> ids = placements.ids().iterator(); ids.hasNext() && bytes < room / 2; ) {
      List<Placements.Placed> places = placements.of(ids.next());
      Placements.Placed last = places.get(places.size() - 1);
      if (places.size() > 1
          && last.segment().state() == Segment.State.SETTLED
          && !active.contains(last.part().store())) {
        List<Segment> inputs = plan(List.of(last.segment()), placements, room / 2, Set.of()).inputs;
        if (inputs.size() > 1 && maySort(last.segment())) {
          lastFiles.add(last.segment());
          bytes += inputs.stream().mapToLong(Segment::diskBytes).sum();
        }
      }
    }
    if (lastFiles.isEmpty() || !budget.hasRoomFor(2 * bytes)) {
      joined = placements;
      return false;
    }
    rewriter.regroup(plan(lastFiles, placements, room, Set.of()));
    return true;
  }

  private Regrouping plan(
      List<Segment> segments, Placements placements, long room, Set<StoreId> active) {
    return new Regrouping(
        segments, placements, budget.segmentBytes, room, active::contains, this::maySort);
  }

  private boolean isDue(List<Segment> logs) {
    if (hurried
        || logs.size() >= Regrouping.SEGMENTS_PER_PASS
        || logs.stream().anyMatch(segment -> !segment.isFinished())) {
      return true;
    }
    long calmNanos =
        (long) (1e9 * (double) budget.segmentBytes / CALM_RATE)
            + CALM_NANOS_PER_STORE * storesOf(logs).size();
    return System.nanoTime() - changedNanos > calmNanos;
  }

  private static Set<StoreId> storesOf(List<Segment> segments) {
    return segments.stream()
        .flatMap(segment -> segment.liveParts().stream())
        .map(Segment.Part::store)
        .collect(Collectors.toSet());
  }

  /**
   * Rewrites one segment in its place. This is the fallback for when a file for each recording
   * would take too much of the remaining disk space.
   */
  private boolean compactOne(List<Segment> logs) throws IOException {
    for (Segment segment : logs) {
      if (segment.state() != Segment.State.COMPACT) {
        compact(List.of(segment));
        return true;
      }
    }
    return false;
  }

  private boolean index() {
    String name = unindexed.poll();
    if (name != null) {
      locked.manifest().find(name).ifPresent(files::ensureIndex);
    }
    return name != null;
  }
}

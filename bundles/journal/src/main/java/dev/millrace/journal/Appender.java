package dev.millrace.journal;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.log.Log;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.directory.SegmentWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The thread that writes the {@link Backlog} to the open segment, syncs it and rotates it. A write
 * that fails is tried again at the same place for as long as it takes, while sources wait.
 *
 * <p>A drop is the remedy for a full disk, so it must not queue behind such a write. Between tries,
 * the thread records the pending drops in the manifest, and from then on it writes nothing of their
 * stores until their turn has come.
 */
final class Appender {
  /**
   * How long data may wait for a sync. Together with the sync itself, that stays under a second.
   */
  private static final long SYNC_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

  /** A segment is closed at this age, so that a slow recording also gets finished files. */
  private static final long MAX_SEGMENT_NANOS = TimeUnit.MINUTES.toNanos(10);

  private static final long RETRY_MILLIS = 200;
  private static final int MAX_UNFINISHED = 1000;

  private final LockedDirectory locked;
  private final DiskBudget budget;
  private final Backlog backlog;
  private final Staging staging;
  private final Arrivals arrivals;
  private final Runnable segmentsChanged;
  private final Log log;
  private final VitalThread thread =
      new VitalThread("millrace-journal", "writes the journal", this::run);

  private final AtomicLong syncs = new AtomicLong();

  /** The stores whose source has not ended. */
  private final Set<StoreId> unfinished = new LinkedHashSet<>();

  private boolean unfinishedChanged = true;
  private @Nullable SegmentWriter segment;
  private long openedNanos;
  private boolean dirty;
  private long dirtyNanos;

  /**
   * Set for good when a sync fails, since the system may then have dropped any page that was
   * written.
   */
  private volatile boolean doubtful;

  Appender(
      LockedDirectory locked,
      DiskBudget budget,
      Backlog backlog,
      Staging staging,
      Arrivals arrivals,
      Runnable segmentsChanged,
      Log log) {
    this.staging = staging;
    this.arrivals = arrivals;
    this.locked = locked;
    this.budget = budget;
    this.backlog = backlog;
    this.segmentsChanged = segmentsChanged;
    this.log = log;
  }

  void start() {

    thread.start();
  }

  /** Gives up on whatever is not written yet. */
  void stop() throws InterruptedException {
    thread.retire();
    thread.join(Duration.ofMillis(2 * RETRY_MILLIS));
  }

  @Nullable String failure() {
    return thread.problem();
  }

  /** Why it can no longer confirm that data is durable; null while it can. */
  @Nullable String doubt() {
    return doubtful
        ? "a sync of the journal has failed, so no data is known to be durable until a restart"
        : null;
  }

  long syncs() {
    return syncs.get();
  }

  private void run() throws IOException, InterruptedException {
    try {
      while (!thread.isRetired()) {
        long dueNanos = dirty ? dirtyNanos + SYNC_NANOS - System.nanoTime() : SYNC_NANOS;
        work(backlog.await(TimeUnit.NANOSECONDS.toMillis(dueNanos) + 1));
      }
    } finally {
      backlog.end();
    }
  }

  private void work(int entries) throws IOException {
    List<Backlog.Request> requests = new ArrayList<>();
    for (int i = 0; i < entries; i++) {
      Backlog.Entry entry = backlog.first();
      if (entry instanceof Backlog.Commit commit) {
        append(commit);
        backlog.done(commit);
        syncIfDue();
      } else if (entry instanceof Backlog.Drop drop) {
        drop(drop);
      } else if (entry instanceof Backlog.Cut) {
        i += cut() - 1;
      } else if (entry instanceof Backlog.Request request) {
        unfinishedChanged |= unfinished.removeAll(request.finished());
        requests.add(request);
        backlog.removeFirst();
      }
    }
    syncIfDue();
    Backlog.Kind most =
        requests.stream().map(Backlog.Request::kind).max(Comparator.naturalOrder()).orElse(null);
    if (most == Backlog.Kind.END) {
      unfinished.clear();
      unfinishedChanged = true;
    }
    if (most != null) {
      sync();
    }
    if ((most != null && most != Backlog.Kind.SYNC)
        || System.nanoTime() - openedNanos > MAX_SEGMENT_NANOS) {
      rotate();
    }
    if (most == Backlog.Kind.END) {
      thread.retire();
    }
    requests.forEach(request -> backlog.answer(request, !doubtful));
  }

  private void append(Backlog.Commit commit) throws IOException {
    if (!dirty) {
      dirty = true;
      dirtyNanos = System.nanoTime();
    }
    StoreId last = null;
    long now = System.currentTimeMillis();
    for (StoreEvent event : commit.events()) {
      if (event.isAddition() && !event.store().equals(last) && !event.store().isBlueprint()) {
        last = event.store();
        arrivals.note(last, now);
        unfinishedChanged |= unfinished.size() < MAX_UNFINISHED && unfinished.add(last);
      }
    }
    staging.take(commit);
    writeDue();
  }

  /**
   * Closes the open segment too. The manifest marks the store as dropped from that segment, so rows
   * that arrive for the store later need a new one.
   */
  private void drop(Backlog.Drop drop) throws IOException {
    persist(this::recordDrops);
    writeAll();
    rotate();
    unfinishedChanged |= unfinished.remove(drop.store());
    backlog.done(drop);
    backlog.removeFirst();
  }

  /**
   * Records all the cuts at the head of the backlog in one change of the manifest, and returns
   * their number. The earlier rows must first be in closed segments, so that the manifest can say
   * which segments have the entities.
   */
  private int cut() throws IOException {
    writeAll();
    rotate();
    List<Backlog.Cut> cuts =
        backlog.entries().stream()
            .takeWhile(Backlog.Cut.class::isInstance)
            .map(Backlog.Cut.class::cast)
            .toList();
    Map<StoreId, Set<EntityPath>> hidden = new HashMap<>();
    cuts.forEach(
        cut ->
            hidden
                .computeIfAbsent(cut.command().store(), unused -> new HashSet<>())
                .addAll(cut.command().entities()));
    persist(() -> locked.update(manifest -> manifest.map(segment -> segment.hiding(hidden))));
    for (Backlog.Cut cut : cuts) {
      backlog.removeFirst();
      cut.recorded().complete(true);
    }
    segmentsChanged.run();
    return cuts.size();
  }

  private void recordDrops() throws IOException {
    List<Backlog.Drop> fresh =
        backlog.pendingDrops().stream().filter(drop -> !drop.recorded().isDone()).toList();
    if (!fresh.isEmpty()) {
      Set<StoreId> stores = storesOf(fresh);
      locked.loaded.forget(stores);
      locked.update(manifest -> manifest.dropping(stores));
      fresh.forEach(drop -> drop.recorded().complete(true));
      segmentsChanged.run();
    }
  }

  private static Set<StoreId> storesOf(List<Backlog.Drop> drops) {
    return drops.stream().map(Backlog.Drop::store).collect(Collectors.toSet());
  }

  private boolean isBeingDropped(StoreId store) {
    List<Backlog.Drop> pending = backlog.pendingDrops();
    return !pending.isEmpty() && storesOf(pending).contains(store);
  }

  private void writeAll() throws IOException {
    staging.stopJoining();
    writeDue();
  }

  private void writeDue() throws IOException {
    int count = 0;
    for (Message message : staging.due()) {
      count++;
      if (!isBeingDropped(message.store())
          && write(message).isFull(budget.segmentBytes, budget.segmentChunks)) {
        show(count);
        count = 0;
        rotate();
      }
    }
    if (count > 0) {
      show(count);
    }
  }

  private SegmentWriter write(Message message) throws IOException {
    SegmentWriter target = segment != null ? segment : open();
    if (!target.contents.has(message.store()) && !(message instanceof Message.SetStoreInfo)) {
      target.write(backlog.info(message.store()));
    }
    target.write(message);
    budget.setOpenBytes(target.bytes());
    return target;
  }

  /** Flushes the messages that were just written, and tells readers to find them in the file. */
  private void show(int count) throws IOException {
    SegmentWriter target = segment;
    if (target != null) {
      target.flush();
    }
    staging.written(
        count,
        target == null ? null : new Staging.Open(target.name(), target.contents, target.bytes()));
  }

  private SegmentWriter open() throws IOException {
    Segment listed = Segment.open("segment-" + locked.nextNumber() + ".rrd");
    // A drop may be recorded while this waits for room, with a message of its store in hand.
    persist(
        () ->
            locked.update(
                manifest -> manifest.with(listed).dropping(storesOf(backlog.pendingDrops()))));
    openedNanos = System.nanoTime();
    SegmentWriter opened = new SegmentWriter(locked, listed.name(), this::persist);
    segment = opened;
    persist(() -> locked.disk.syncDirectory(locked.directory));
    return opened;
  }

  private void syncIfDue() throws IOException {
    if (dirty && System.nanoTime() - dirtyNanos >= SYNC_NANOS) {
      sync();
    }
  }

  private void sync() throws IOException {
    if (unfinishedChanged) {
      unfinishedChanged = false;
      locked.noteUnfinished(unfinished);
    }
    writeAll();
    SegmentWriter target = segment;
    if (dirty && target != null) {
      try {
        target.sync();
        syncs.incrementAndGet();
      } catch (IOException e) {
        doubt(e);
      }

      budget.measure();
    }
    dirty = false;
  }

  private void rotate() throws IOException {
    SegmentWriter target = segment;
    if (target == null) {
      return;
    }
    segment = null;
    Segment finished = arrivals.stamp(finish(target));
    persist(() -> locked.update(manifest -> manifest.with(finished)));
    arrivals.forgetOld();
    staging.written(0, null);
    budget.setOpenBytes(0);
    budget.measure();
    segmentsChanged.run();
  }

  private Segment finish(SegmentWriter target) throws IOException {
    try (target) {
      return target.finish();
    } catch (IOException e) {
      doubt(e);
      return target.describe(Segment.State.TORN);
    }
  }

  private void doubt(IOException cause) throws IOException {
    if (thread.isRetired()) {
      throw cause;
    }
    if (!doubtful) {
      log.warn(
          locked.directory
              + ": cannot sync: "
              + InputException.describe(cause)
              + "; until a restart, no reply says that data is durable");
    }
    doubtful = true;
  }

  private void persist(SegmentWriter.Action action) throws IOException {
    for (boolean failed = false; ; failed = true) {
      try {
        action.run();
        if (failed) {
          budget.setFailure(null);
        }
        return;
      } catch (IOException e) {
        if (thread.isRetired()) {
          throw e;
        }
        budget.setFailure("cannot write: " + InputException.describe(e));
        awaitRoom();
      }
    }
  }

  private void awaitRoom() throws InterruptedIOException {
    try {
      recordDrops();
    } catch (IOException e) {
      // The write that is waiting has reported the state of the disk, and this is tried again with
      // it.
    }
    try {
      thread.pause(TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS));
    } catch (InterruptedException e) {
      throw new InterruptedIOException(e.getMessage());
    }
  }
}

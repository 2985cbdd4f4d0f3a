package dev.millrace.journal;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.log.Log;
import dev.millrace.journal.directory.Catalog;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.directory.SegmentWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ListIterator;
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
  /** With the time that a sync takes, nothing stays unsynced for a second. */
  private static final long SYNC_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

  /** So that a slow recording also gets footers. */
  private static final long MAX_SEGMENT_NANOS = TimeUnit.MINUTES.toNanos(10);

  private static final long RETRY_MILLIS = 200;
  private static final int MAX_UNFINISHED = 1000;

  private final Catalog catalog;
  private final Space space;
  private final Backlog backlog;
  private final Runnable segmentsChanged;
  private final Log log;
  private final VitalThread thread =
      new VitalThread("millrace-journal", "writes the journal", this::run);
  private final Coalescer coalescer = new Coalescer(this::write);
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

  private volatile @Nullable Segment current;

  Appender(Catalog catalog, Space space, Backlog backlog, Runnable segmentsChanged, Log log) {
    this.catalog = catalog;
    this.space = space;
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

  /** The open segment as of its last sync. */
  @Nullable Segment current() {
    return current;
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
        work(backlog.take(TimeUnit.NANOSECONDS.toMillis(dueNanos) + 1));
      }
    } finally {
      backlog.end();
    }
  }

  private void work(List<Backlog.Entry> entries) throws IOException {
    List<Backlog.Request> requests = new ArrayList<>();
    for (ListIterator<Backlog.Entry> next = entries.listIterator(); next.hasNext(); ) {
      Backlog.Entry entry = next.next();
      if (entry instanceof Backlog.Commit commit) {
        append(commit);
        next.set(new Backlog.Commit(List.of(), List.of(), 0));
        backlog.done(commit);
        syncIfDue();
      } else if (entry instanceof Backlog.Drop drop) {
        drop(drop);
      } else if (entry instanceof Backlog.Request request) {
        unfinishedChanged |= unfinished.removeAll(request.finished());
        requests.add(request);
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

  /** Infos go before the commit's chunks, and activations after them. */
  private void append(Backlog.Commit commit) throws IOException {
    if (!dirty) {
      dirty = true;
      dirtyNanos = System.nanoTime();
    }
    for (Message command : commit.commands()) {
      if (command instanceof Message.SetStoreInfo) {
        write(command);
      }
    }
    StoreId last = null;
    for (StoreEvent event : commit.events()) {
      if (event.isAddition()) {
        if (!event.store().equals(last) && !event.store().isBlueprint()) {
          last = event.store();
          unfinishedChanged |= unfinished.size() < MAX_UNFINISHED && unfinished.add(last);
        }
        coalescer.add(event.store(), event.chunk());
      }
    }
    for (Message command : commit.commands()) {
      if (command instanceof Message.ActivateBlueprint) {
        coalescer.flush();
        write(command);
      }
    }
    if (coalescer.bytes() > space.backlogBytes / 2) {
      coalescer.flush();
    }
  }

  /**
   * The open segment is marked as without the store, so what the store gets later needs a new one.
   */
  private void drop(Backlog.Drop drop) throws IOException {
    persist(this::recordDrops);
    coalescer.flush();
    rotate();
    unfinishedChanged |= unfinished.remove(drop.store());
    backlog.done(drop);
  }

  private void recordDrops() throws IOException {
    List<Backlog.Drop> fresh =
        backlog.pendingDrops().stream().filter(drop -> !drop.recorded().isDone()).toList();
    if (!fresh.isEmpty()) {
      Set<StoreId> stores = storesOf(fresh);
      catalog.loaded.forget(stores);
      catalog.update(manifest -> manifest.dropping(stores));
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

  private void write(Message message) {
    if (isBeingDropped(message.store())) {
      return;
    }
    try {
      SegmentWriter target = segment != null ? segment : open();
      if (!target.has(message.store()) && !(message instanceof Message.SetStoreInfo)) {
        target.write(backlog.info(message.store()));
      }
      target.write(message);
      space.setOpenBytes(target.bytes());
      if (target.isFull(space.segmentBytes)) {
        rotate();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private SegmentWriter open() throws IOException {
    Segment listed =
        new Segment(
            "segment-" + catalog.nextNumber() + ".rrd", Segment.State.OPEN, 0, 0, 0, List.of());
    // A drop may be recorded while this waits for room, with a message of its store in hand.
    persist(
        () ->
            catalog.update(
                manifest -> manifest.with(listed).dropping(storesOf(backlog.pendingDrops()))));
    openedNanos = System.nanoTime();
    segment = new SegmentWriter(catalog, listed.name(), this::persist);
    return segment;
  }

  private void syncIfDue() throws IOException {
    if (dirty && System.nanoTime() - dirtyNanos >= SYNC_NANOS) {
      sync();
    }
  }

  private void sync() throws IOException {
    if (unfinishedChanged) {
      unfinishedChanged = false;
      catalog.noteUnfinished(unfinished);
    }
    coalescer.flush();
    SegmentWriter target = segment;
    if (dirty && target != null) {
      try {
        target.sync();
        syncs.incrementAndGet();
      } catch (IOException e) {
        doubt(e);
      }
      current = target.describe(Segment.State.OPEN);
      space.measure();
    }
    dirty = false;
  }

  private void rotate() throws IOException {
    SegmentWriter target = segment;
    if (target == null) {
      return;
    }
    segment = null;
    Segment finished = finish(target);
    persist(() -> catalog.update(manifest -> manifest.with(finished)));
    space.setOpenBytes(0);
    space.measure();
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
          catalog.directory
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
          space.setFailure(null);
        }
        return;
      } catch (IOException e) {
        if (thread.isRetired()) {
          throw e;
        }
        space.setFailure("cannot write: " + InputException.describe(e));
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

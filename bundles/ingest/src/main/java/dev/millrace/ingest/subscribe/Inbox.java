package dev.millrace.ingest.subscribe;

import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.subscribe.SubscriberProperties;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a subscriber has yet to get: the commits in its queue, or a snapshot in their place. The
 * pipeline fills it under its own lock, so nothing here calls the pipeline or a subscriber.
 */
final class Inbox {
  /**
   * What the subscriber's thread does next, in this order.
   *
   * @param snapshot the store as of the last of the commits; null if nothing was committed
   */
  record Work(
      @Nullable Snapshot snapshot,
      boolean replay,
      List<CommitReport> commits,
      @Nullable Runnable request) {}

  /** Takes the place of a commit in a list, so that its events can be freed. */
  static final CommitReport DELIVERED = new CommitReport(0, 0, List.of(), 0);

  private final SubscriberSettings settings;
  private List<CommitReport> commits = new ArrayList<>();

  /**
   * Each ends in a request, which no later commit may overtake. They come before the commits that
   * wait.
   */
  private final Deque<Work> sealed = new ArrayDeque<>();

  private @Nullable Snapshot newest;
  private boolean replay;
  private boolean closed;
  private long newestCommit;
  private long finishedCommit;

  /** Of the commits that wait, and of those being delivered. */
  private long waitingBytes;

  private long takenBytes;
  private long derivedBytes;
  private boolean working = true;
  private long resyncs;
  private volatile boolean full;

  Inbox(SubscriberSettings settings) {
    this.settings = settings;
  }

  /** Drops the queue, for a snapshot that has all of it. */
  synchronized void startFrom(Snapshot snapshot) {
    clear();
    replay = true;
    advanceTo(snapshot);
  }

  synchronized void add(Snapshot snapshot, CommitReport report, boolean derived) {
    // Derived data waits instead: a resync makes a subscriber derive again, and that might never
    // end.
    if (settings.resync()
        && !derived
        && !commits.isEmpty()
        && waitingBytes + report.eventBytes() > settings.queueBytes()) {
      resyncs++;
      startFrom(snapshot);
      return;
    }
    // A replay that has not begun simply begins later.
    if (!replay && !report.events().isEmpty()) {
      commits.add(report);
      waitingBytes += report.eventBytes();
      derivedBytes += derived && full ? report.eventBytes() : 0;
      updateFull();
    }
    advanceTo(snapshot);
  }

  private void advanceTo(Snapshot snapshot) {
    newest = snapshot;
    newestCommit = snapshot.commit();
    notifyAll();
  }

  private void updateFull() {
    full = !closed && waitingBytes + takenBytes > settings.queueBytes();
    derivedBytes = full ? derivedBytes : 0;
  }

  boolean holds() {
    return full && !settings.resync();
  }

  boolean isFull() {
    return full;
  }

  /**
   * Lanes pass a full queue only when subscribers wait for each other, and may do so only so far.
   */
  synchronized boolean isFlooded() {
    return derivedBytes
        > 4 * Math.max(settings.queueBytes(), SubscriberProperties.DEFAULT_QUEUE_BYTES);
  }

  synchronized void request(Runnable request) {
    if (!closed) {
      sealed.add(seal(request));
      notifyAll();
    }
  }

  /** Waits for work; null once it is closed. */
  synchronized @Nullable Work take() throws InterruptedException {
    working = false;
    finishedCommit = newest == null && sealed.isEmpty() ? newestCommit : finishedCommit;
    notifyAll();
    while (!closed && newest == null && sealed.isEmpty()) {
      wait();
    }
    if (closed) {
      return null;
    }
    working = true;
    return sealed.isEmpty() ? seal(null) : sealed.remove();
  }

  private Work seal(@Nullable Runnable request) {
    Work work = new Work(newest, replay, commits, request);
    replay = false;
    newest = null;
    commits = new ArrayList<>();
    takenBytes += waitingBytes;
    waitingBytes = 0;
    return work;
  }

  /**
   * Says that some of the taken commits are delivered, and returns whether that made room in a full
   * queue.
   */
  synchronized boolean delivered(long bytes, long commit) {
    boolean wasFull = full;
    takenBytes -= bytes;
    finishedCommit = commit;
    updateFull();
    return wasFull && !full;
  }

  /** Forgets the commits that wait. */
  private void clear() {
    commits = new ArrayList<>();
    waitingBytes = 0;
    updateFull();
  }

  synchronized void close() {
    closed = true;
    newest = null;
    sealed.clear();
    takenBytes = 0;
    clear();
    notifyAll();
  }

  /** Returns whether it had to wait. */
  synchronized boolean awaitIdle() throws InterruptedException {
    boolean waited = false;
    while (!closed && (working || newest != null || !sealed.isEmpty())) {
      waited = true;
      wait();
    }
    return waited;
  }

  synchronized long lagCommits() {
    return closed ? 0 : newestCommit - finishedCommit;
  }

  synchronized long queuedBytes() {
    return closed ? 0 : waitingBytes + takenBytes;
  }

  synchronized long resyncs() {
    return resyncs;
  }
}

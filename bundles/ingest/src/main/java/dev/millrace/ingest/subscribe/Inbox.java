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
 * One subscriber's queue: the commits that it has yet to receive, or a snapshot that replaces them.
 * The pipeline fills it under the pipeline's lock, so nothing here may call the pipeline or a
 * subscriber.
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
   * Work that ends in a request for the subscriber's table. It is done before {@link #commits}, so
   * that no later commit overtakes the request.
   */
  private final Deque<Work> sealed = new ArrayDeque<>();

  private @Nullable Snapshot newest;
  private boolean replay;
  private boolean closed;
  private long newestCommit;
  private long finishedCommit;

  /**
   * The size of the commits that wait. {@link #takenBytes} is the size of those being delivered.
   */
  private long waitingBytes;

  private long takenBytes;
  private long derivedBytes;
  private boolean working = true;
  private long resyncs;
  private volatile boolean full;

  Inbox(SubscriberSettings settings) {
    this.settings = settings;
  }

  /** Replaces the queued commits with a snapshot, which contains them all. */
  synchronized void startFrom(Snapshot snapshot) {
    clear();
    replay = true;
    advanceTo(snapshot);
  }

  synchronized void add(Snapshot snapshot, CommitReport report, boolean derived) {
    // Rows that a subscriber logged never cause a resync. A resync makes a subscriber log again, so
    // that might never end.
    if (settings.resync()
        && !derived
        && !commits.isEmpty()
        && waitingBytes + report.eventBytes() > settings.queueBytes()) {
      resyncs++;
      startFrom(snapshot);
      return;
    }
    // If a replay is due, it will use this newer snapshot, so the commit need not be queued.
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
   * Whether far too many logged rows have entered the full queue. They are let in when subscribers
   * wait for each other, to avoid a deadlock, but that must not go on without bound.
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

  /** Waits for work, and returns null once the inbox is closed. */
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

  /**
   * Waits until the subscriber has nothing left to do, and returns whether any waiting was needed.
   */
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

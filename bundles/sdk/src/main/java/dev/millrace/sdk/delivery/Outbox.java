package dev.millrace.sdk.delivery;

import dev.millrace.sdk.Delivery;
import dev.millrace.sdk.SinkStatus;
import dev.millrace.sdk.WhenFull;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each parcel to every sink's {@link SinkWorker}, and limits how much each sink may leave
 * unconfirmed. Its lock is held only to move references, never while a sink is called.
 */
public final class Outbox {
  private static final long ROUND_BYTES = 4 << 20;
  private static final long POLL_MILLIS = 100;

  private final List<SinkWorker> workers;
  private final long maxBytes;
  private final WhenFull whenFull;
  private final long patienceNanos;
  private final Consumer<String> problems;
  private volatile boolean full;

  // Guarded by this.
  private long parcels;
  private long flushes;
  private long lastFlush = Long.MAX_VALUE;
  private long reportedLosses;

  /** For each flush that is being waited for, the number of the last parcel before it. */
  private final NavigableMap<Long, Long> marks = new TreeMap<>();

  private @Nullable Delivery outcome;

  public Outbox(
      List<Sink> sinks,
      long maxBytes,
      WhenFull whenFull,
      Duration patience,
      Consumer<String> problems) {
    this.maxBytes = maxBytes;
    this.whenFull = whenFull;
    this.patienceNanos = TimeUnit.NANOSECONDS.convert(patience);
    this.problems = problems;
    this.workers =
        sinks.stream()
            .map(sink -> new SinkWorker(this, sink, Math.min(ROUND_BYTES, maxBytes / 4)))
            .toList();
  }

  public void start() {
    for (SinkWorker worker : workers) {
      worker.thread.setDaemon(true);
      worker.thread.start();
    }
  }

  /** Queues a parcel for every sink. It never waits, so call {@link #awaitRoom} first. */
  public void add(Parcel parcel) {
    synchronized (this) {
      parcel.number = ++parcels;
      for (SinkWorker worker : workers) {
        if (worker.isOpen() && lastFlush == Long.MAX_VALUE) {
          worker.backlog.add(parcel);
        } else {
          worker.backlog.droppedRows += parcel.rows;
        }
      }
      review();
    }
    wakeWorkers();
  }

  private void wakeWorkers() {
    workers.forEach(worker -> LockSupport.unpark(worker.thread));
  }

  public synchronized void countDropped(long rows) {
    workers.forEach(worker -> worker.backlog.droppedRows += rows);
  }

  /** Drops data from the backlogs that may lose some, and works out whether logging has to wait. */
  private void review() {
    boolean over = false;
    for (SinkWorker worker : workers) {
      if (worker.backlog.bytes > maxBytes) {
        if (whenFull == WhenFull.DROP_OLDEST
            || (isStalled(worker)
                && workers.stream().anyMatch(other -> other.isOpen() && !isStalled(other)))) {
          worker.backlog.shrinkTo(maxBytes);
        } else {
          over = true;
        }
      }
    }
    full = over;
  }

  private boolean isStalled(SinkWorker worker) {
    return worker.backlog.bytes > 0
        && System.nanoTime() - worker.backlog.progressNanos > patienceNanos;
  }

  /** Called by a worker, with the lock held. */
  void changed() {
    review();
    notifyAll();
  }

  boolean isFull() {
    return full;
  }

  /** Waits while a backlog is full. Returns false if the thread was interrupted meanwhile. */
  public boolean awaitRoom() {
    return !full || waitForRoom();
  }

  /**
   * A sink's thread may log from a listener. It must not wait, because it would wait for itself.
   */
  private synchronized boolean waitForRoom() {
    if (workers.stream().anyMatch(worker -> worker.thread.equals(Thread.currentThread()))) {
      return true;
    }
    try {
      for (review(); full && lastFlush == Long.MAX_VALUE; review()) {
        wait(POLL_MILLIS);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /**
   * The number of the latest flush whose parcels a worker has all written, or 0 if there is none.
   * The worker answers that flush with its next confirmation.
   */
  long flushDue(long firstUnwritten) {
    if (marks.isEmpty()) {
      return 0;
    }
    return marks.descendingMap().entrySet().stream()
        .filter(mark -> mark.getValue() < firstUnwritten)
        .mapToLong(Map.Entry::getKey)
        .findFirst()
        .orElse(0);
  }

  boolean isLastFlush(long flush) {
    return flush >= lastFlush;
  }

  public synchronized Delivery flush(Duration timeout) {
    if (outcome != null) {
      return outcome == Delivery.TIMED_OUT ? Delivery.REFUSED : judge(reportedLosses);
    }
    long flush = ++flushes;
    long known = reportedLosses;
    marks.put(flush, parcels);
    wakeWorkers();
    boolean answered =
        await(
            () -> workers.stream().allMatch(worker -> worker.answered >= flush || !worker.isOpen()),
            timeout);
    marks.remove(flush);
    return answered ? judge(known) : Delivery.TIMED_OUT;
  }

  private Delivery judge(long knownLosses) {
    reportedLosses = workers.stream().mapToLong(SinkWorker::losses).sum();
    return reportedLosses > knownLosses
            || workers.stream().anyMatch(worker -> worker.state == SinkStatus.State.FAILED)
        ? Delivery.REFUSED
        : workers.stream().allMatch(worker -> worker.durable)
            ? Delivery.DURABLE
            : Delivery.RECEIVED;
  }

  /**
   * Waits for a condition. An interrupt ends the wait, unless the recording is being closed. The
   * interrupt flag is restored either way.
   */
  private boolean await(BooleanSupplier condition, Duration timeout) {
    long start = System.nanoTime();
    boolean interrupted = false;
    for (long left = TimeUnit.NANOSECONDS.convert(timeout);
        !condition.getAsBoolean() && left > 0 && !(interrupted && lastFlush == Long.MAX_VALUE);
        left = TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - start)) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return condition.getAsBoolean();
  }

  /**
   * Starts a last flush, after which each worker ends, and waits for that.
   *
   * @param whileProgressing whether the timeout starts again each time that a sink confirms rows
   */
  public Delivery close(Duration timeout, boolean whileProgressing) {
    List<SinkStatus> abandoned = new ArrayList<>();
    Delivery result;
    synchronized (this) {
      if (outcome != null) {
        return outcome;
      } else if (lastFlush == Long.MAX_VALUE) {
        lastFlush = ++flushes;
        marks.put(lastFlush, parcels);
        wakeWorkers();
        notifyAll();
      }
      long known = reportedLosses;
      boolean ended;
      boolean progressed;
      do {
        long before = confirmedRows();
        ended =
            await(
                () ->
                    workers.stream().noneMatch(SinkWorker::isOpen)
                        || (whileProgressing && confirmedRows() > before),
                timeout);
        progressed = ended && workers.stream().anyMatch(SinkWorker::isOpen);
      } while (progressed);
      for (SinkWorker worker : workers) {
        if (worker.isOpen()) {
          worker.end(SinkStatus.State.CLOSED, null);
          worker.thread.interrupt();
          abandoned.add(worker.status());
        }
      }
      outcome = outcome != null ? outcome : ended ? judge(known) : Delivery.TIMED_OUT;
      result = outcome;
    }
    abandoned.forEach(
        sink ->
            report(
                sink.name()
                    + ": the recording was closed before it answered, and "
                    + sink.droppedRows()
                    + " rows may not have arrived"));
    return result;
  }

  private long confirmedRows() {
    return workers.stream().mapToLong(worker -> worker.backlog.confirmedRows).sum();
  }

  public synchronized List<SinkStatus> status() {
    return workers.stream().map(SinkWorker::status).toList();
  }

  /**
   * Tells the user's listener of a problem, and survives if that throws. Never call this with the
   * lock held.
   */
  void report(String problem) {
    try {
      problems.accept(problem);
    } catch (RuntimeException e) {
      System.getLogger("dev.millrace.sdk").log(System.Logger.Level.WARNING, problem, e);
    }
  }
}

package dev.millrace.ingest;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Latencies;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Transaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Puts admitted batches in order, and publishes them as commits.
 *
 * <p>A decoded batch gets the next commit number once its source's earlier batches have theirs. It
 * then joins the queue of each partition of the store that it touches. A partition applies one
 * batch at a time, in that order. When all its partitions have applied a batch, and all earlier
 * commits are visible, the batch is published and its room in the queue is free again.
 *
 * <p>The pipeline's lock guards this class. {@link #finish}, {@link #fail} and {@link #isSettled}
 * take the lock themselves, and {@link #totals} needs none. Call the other methods with it held.
 */
final class Committer {
  final Dispatcher dispatcher;
  final AwaitedSessions awaited = new AwaitedSessions(this::isSettled);

  private final Object lock;
  private final Admission admission;
  private final CommitListeners listeners;
  private final List<Queue<Batch>> partitionQueues = new ArrayList<>();
  private final Queue<Batch> unpublished = new ArrayDeque<>();
  private final long[] latencies = new long[Latencies.RANGES];
  private long lastCommit;
  private int batchesUnderWay;
  private @Nullable Throwable failure;
  private volatile IngestStats totals = IngestStats.NONE;

  Committer(
      Object lock,
      Admission admission,
      CommitListeners listeners,
      Dispatcher dispatcher,
      int partitions,
      long lastCommit) {
    this.lock = lock;
    this.admission = admission;
    this.listeners = listeners;
    this.dispatcher = dispatcher;
    this.lastCommit = lastCommit;
    for (int i = 0; i < partitions; i++) {
      partitionQueues.add(new ArrayDeque<>());
    }
  }

  /** Takes a batch, which occupies its room in the queue until it is published or discarded. */
  void enter(Batch batch) {
    admission.enter(batch);
    batchesUnderWay++;
    batch.session.undecided.add(batch);
  }

  private void leave(Batch batch) {
    batchesUnderWay--;
    admission.leave(batch);
  }

  /**
   * Records that a task has done its work, and adds the tasks that may now run to {@code ready}.
   */
  void finish(Task task, List<Task> ready) {
    synchronized (lock) {
      try (Profiling.Span span = Profiling.begin("route", "")) {
        span.count(task.batch.messageCount);
        if (failure == null) {
          task.account(ready);
          publishFinished();
        }
      }
    }
  }

  /** Gives commit numbers to a source's batches, up to the first that is not decoded yet. */
  void sequence(Session session, List<Task> ready) {
    while (!session.undecided.isEmpty() && session.undecided.element().decoded) {
      Batch batch = session.undecided.remove();
      Transaction transaction = session.stopped ? null : batch.transaction;
      if (!session.stopped && batch.endsSession()) {
        session.failure = batch.failure;
        session.stopped = true;
      }
      if (transaction == null) {
        leave(batch);
        continue;
      }
      batch.commit = ++lastCommit;
      batch.partitionsLeft = Long.bitCount(transaction.partitions());
      unpublished.add(batch);
      for (long left = transaction.partitions(); left != 0; left &= left - 1) {
        int partition = Long.numberOfTrailingZeros(left);
        partitionQueues.get(partition).add(batch);
        if (partitionQueues.get(partition).size() == 1) {
          ready.add(new ApplyTask(this, batch, partition));
        }
      }
    }
  }

  /** Records that a partition has applied the batch at the head of its queue. */
  void applied(int partition, List<Task> ready) {
    Queue<Batch> waiting = partitionQueues.get(partition);
    waiting.remove().partitionsLeft--;
    if (!waiting.isEmpty()) {
      ready.add(new ApplyTask(this, waiting.element(), partition));
    }
  }

  void publishFinished() {
    while (!unpublished.isEmpty() && unpublished.element().partitionsLeft == 0) {
      Batch batch = unpublished.remove();
      try (Profiling.Span span = Profiling.begin("commit", "")) {
        span.count(batch.messageCount);
        CommitReport report = requireNonNull(batch.transaction).publish(batch.commit);
        listeners.committed(batch, report);
        count(batch.session, batch.stats(report));
      }
      latencies[Latencies.rangeOf(System.nanoTime() - batch.arrivalNanos)] += batch.messageCount;
      batch.session.problems.addAll(batch.problems);
      // A strategy may keep its finished tasks, and must not keep the data with them.
      batch.transaction = null;
      leave(batch);
    }
  }

  private void count(Session session, IngestStats more) {
    session.stats = session.stats.plus(more);
    totals = totals.plus(more);
  }

  /** Stops all commits for good, after an exception that may have left the store half changed. */
  void fail(Throwable cause) {
    synchronized (lock) {
      failure = failure == null ? cause : failure;
      // These batches can never be published, and the cause may be a lack of memory. So free them.
      unpublished.clear();
      for (int i = 0; i < partitionQueues.size(); i++) {
        partitionQueues.get(i).clear();
      }
      lock.notifyAll();
    }
  }

  /** The exception that has stopped all commits, or null if there is none. */
  @Nullable Throwable failure() {
    return failure;
  }

  /** Whether the session has no batch left that could still be committed. */
  boolean isSettled(Session session) {
    synchronized (lock) {
      return failure != null || session.load.batches == 0;
    }
  }

  /** Whether any session has a batch left that could still be committed. */
  boolean isBusy() {
    return failure == null && batchesUnderWay > 0;
  }

  IngestStats totals() {
    return totals;
  }

  Latencies latencies() {
    return new Latencies(latencies);
  }
}

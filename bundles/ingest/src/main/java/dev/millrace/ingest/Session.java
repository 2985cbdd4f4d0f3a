package dev.millrace.ingest;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * One source's connection to the pipeline. Its batches are committed in the order in which it
 * submits them.
 */
final class Session implements IngestSession {
  /** With this many messages in a batch, the cost of scheduling and committing it is negligible. */
  private static final int MAX_BATCH_MESSAGES = 500;

  private final Pipeline pipeline;
  final DamagePolicy onDamage;

  /** The listener whose lane or replay this is; null for an ordinary source. */
  final @Nullable CommitListener origin;

  /** Whether it has a small queue of its own, instead of sharing the sources' queue. */
  final boolean isLane;

  /** Damaged messages that the workers have found. They are reported on the source's own thread. */
  final Queue<InputException> problems = new ConcurrentLinkedQueue<>();

  // Written under the pipeline's lock.
  final Queue<Batch> undecided = new ArrayDeque<>();
  final Admission.Load load = new Admission.Load();
  volatile IngestStats stats = IngestStats.NONE;
  volatile boolean stopped;
  volatile @Nullable Throwable failure;

  private Session(
      Pipeline pipeline, DamagePolicy onDamage, @Nullable CommitListener origin, boolean isLane) {
    this.pipeline = pipeline;
    this.onDamage = onDamage;
    this.origin = origin;
    this.isLane = isLane;
  }

  static Session ofSource(Pipeline pipeline, DamagePolicy onDamage) {
    return new Session(pipeline, onDamage, null, false);
  }

  /** For the rows that a listener derives. */
  static Session laneOf(Pipeline pipeline, CommitListener origin) {
    return new Session(pipeline, DamagePolicy.STOP, origin, true);
  }

  /** For the rows that a listener has recorded earlier, and loads again. */
  static Session replayOf(Pipeline pipeline, CommitListener origin, DamagePolicy onDamage) {
    return new Session(pipeline, onDamage, origin, false);
  }

  /** Submits all of a source, and waits until it can be queried. */
  IngestStats ingest(MessageSource source) throws InterruptedException {
    while (true) {
      MessageBatch batch;
      try (Profiling.Span span = Profiling.begin("read", "")) {
        batch = source.next(batchMessages());
        span.count(batch == null ? 0 : batch.messageCount());
      } catch (InputException unreadable) {
        flush();
        throw unreadable;
      }
      if (batch == null) {
        return flush();
      }
      submit(batch);
    }
  }

  @Override
  public int batchMessages() {
    IngestSettings settings = pipeline.settings();
    return Math.max(
        1, Math.min(MAX_BATCH_MESSAGES, settings.queueMessages() / (2 * settings.workers())));
  }

  @Override
  public void submit(MessageBatch batch) throws InterruptedException {
    if (stopped) {
      flush();
    }
    report();
    pipeline.submit(new Batch(this, batch));
  }

  @Override
  public boolean trySubmit(MessageBatch batch) {
    if (stopped && !pipeline.isSettled(this)) {
      return false;
    }
    report();
    return pipeline.trySubmit(new Batch(this, batch));
  }

  @Override
  public CompletionStage<Void> whenCommitted() {
    return pipeline.whenCommitted(this);
  }

  @Override
  public IngestStats flush() throws InterruptedException {
    pipeline.awaitCommitted(this);
    report();
    return stats;
  }

  /** A problem that stops the session stays in the queue, so that each later call fails too. */
  private void report() {
    while (!problems.isEmpty()) {
      onDamage.handle(problems.element());
      problems.remove();
    }
    Throwable cause = failure;
    if (cause != null && pipeline.isSettled(this)) {
      throw pipeline.explain(cause);
    }
  }
}

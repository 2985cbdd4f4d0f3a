package dev.millrace.ingest;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One source's place in the pipeline. */
final class Session implements IngestSession {
  /** Enough to make the cost of a hand-over and a commit vanish. */
  private static final int MAX_BATCH_MESSAGES = 500;

  private final Pipeline pipeline;
  final DamagePolicy onDamage;

  /** The listener whose lane this is; null for an ordinary source. */
  final @Nullable CommitListener owner;

  /** Damaged messages that were committed past, for the source's thread to hear of. */
  final Queue<InputException> problems = new ConcurrentLinkedQueue<>();

  // Written under the pipeline's lock.
  final Queue<Batch> undecided = new ArrayDeque<>();
  final Admission.Load load = new Admission.Load();
  volatile IngestStats stats = IngestStats.NONE;
  volatile boolean stopped;
  volatile @Nullable Throwable failure;

  Session(Pipeline pipeline, DamagePolicy onDamage, @Nullable CommitListener owner) {
    this.pipeline = pipeline;
    this.onDamage = onDamage;
    this.owner = owner;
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

package dev.millrace.ingest;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One source's place in the pipeline. */
final class Session implements IngestSession {
  /** Enough to make the cost of a hand-over and a commit vanish. */
  private static final int MAX_BATCH_MESSAGES = 500;

  private final Pipeline pipeline;
  final DamagePolicy onDamage;

  /** Damaged messages that were committed past, for the source's thread to hear of. */
  final Queue<InputException> problems = new ConcurrentLinkedQueue<>();

  // Written under the pipeline's lock.
  final Queue<Batch> undecided = new ArrayDeque<>();
  int unfinished;
  volatile IngestStats stats = IngestStats.NONE;
  volatile boolean stopped;
  volatile @Nullable Throwable failure;

  Session(Pipeline pipeline, DamagePolicy onDamage) {
    this.pipeline = pipeline;
    this.onDamage = onDamage;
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
    reportProblems();
    pipeline.submit(new Batch(this, batch));
  }

  @Override
  public IngestStats flush() throws InterruptedException {
    pipeline.awaitCommitted(this);
    reportProblems();
    Throwable cause = failure;
    if (cause != null) {
      throw pipeline.explain(cause);
    }
    return stats;
  }

  /** A problem that stops the session stays in the queue, so that each later call fails too. */
  private void reportProblems() {
    while (!problems.isEmpty()) {
      onDamage.handle(problems.element());
      problems.remove();
    }
  }
}

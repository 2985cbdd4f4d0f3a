package dev.millrace.ingest;

import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.store.StoreId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of one batch. The work happens outside the pipeline's lock, and the bookkeeping under
 * it. A task runs only once, even if a change of strategy has handed it to two of them.
 */
abstract class Task implements IngestTask {
  final Committer committer;
  final Batch batch;
  private final Stage stage;

  Task(Stage stage, Committer committer, Batch batch) {
    this.stage = stage;
    this.committer = committer;
    this.batch = batch;
  }

  /** Does the slow part, without the lock. */
  abstract void work();

  /** Records the work, under the lock, and adds the tasks that may now run to {@code ready}. */
  abstract void account(List<Task> ready);

  @Override
  public final Stage stage() {
    return stage;
  }

  @Override
  public final @Nullable StoreId store() {
    return batch.store;
  }

  @Override
  public final void run() {
    committer.dispatcher.run(this);
  }

  /** Does both parts, and returns the tasks that may now run. An exception stops all commits. */
  final List<Task> execute() {
    List<Task> ready = new ArrayList<>();
    try {
      try (Profiling.Span span = Profiling.begin(stage == Stage.DECODE ? "decode" : "apply", "")) {
        span.count(batch.messageCount);
        work();
      }
      committer.finish(this, ready);
    } catch (RuntimeException | Error e) {
      committer.fail(e);
    }
    committer.awaited.completeSettled();
    return ready;
  }
}

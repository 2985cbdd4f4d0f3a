package dev.millrace.ingest;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * Applies a decoded batch to one partition of the store. A partition has one such task at a time.
 */
final class ApplyTask extends Task {
  private final int partition;

  ApplyTask(Committer committer, Batch batch, int partition) {
    super(Stage.APPLY, committer, batch);
    this.partition = partition;
  }

  @Override
  void work() {
    requireNonNull(batch.transaction).apply(partition, batch.commit);
  }

  @Override
  void account(List<Task> ready) {
    committer.applied(partition, ready);
  }
}

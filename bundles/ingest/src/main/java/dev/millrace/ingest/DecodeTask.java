package dev.millrace.ingest;

import dev.millrace.api.store.StoreWriter;
import java.util.List;

/** Decodes a batch. Any number of these may run at once, also for one source. */
final class DecodeTask extends Task {
  private final StoreWriter writer;

  DecodeTask(Committer committer, Batch batch, StoreWriter writer) {
    super(Stage.DECODE, committer, batch);
    this.writer = writer;
  }

  @Override
  void work() {
    batch.decode(writer);
  }

  @Override
  void account(List<Task> ready) {
    batch.decoded = true;
    committer.sequence(batch.session, ready);
  }
}

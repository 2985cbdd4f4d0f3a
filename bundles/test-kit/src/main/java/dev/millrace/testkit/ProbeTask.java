package dev.millrace.testkit;

import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.store.StoreId;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A task for a strategy under test. As the pipeline's tasks do, it runs at most once. */
final class ProbeTask implements IngestTask {
  private static final int RECORDINGS = 20;

  private final int number;
  private final Runnable work;
  private final AtomicBoolean begun = new AtomicBoolean();

  /** Consecutive numbers give tasks of both stages, for many recordings and for an unknown one. */
  ProbeTask(int number, Runnable work) {
    this.number = number;
    this.work = work;
  }

  @Override
  public Stage stage() {
    return number % 2 == 0 ? Stage.DECODE : Stage.APPLY;
  }

  @Override
  public @Nullable StoreId store() {
    int recording = number % (RECORDINGS + 1);
    return recording == RECORDINGS ? null : StoreId.recording("test-kit", "r" + recording);
  }

  @Override
  public void run() {
    if (begun.compareAndSet(false, true)) {
      work.run();
    }
  }
}

package dev.millrace.worker.perstore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import dev.millrace.api.store.StoreId;
import dev.millrace.testkit.StrategyContract;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class PerStoreStrategyTest extends StrategyContract {
  @Override
  protected IngestStrategy newStrategy() {
    return new PerStoreStrategy();
  }

  private record Task(StoreId store, Runnable work) implements IngestTask {
    @Override
    public Stage stage() {
      return Stage.DECODE;
    }

    @Override
    public void run() {
      work.run();
    }
  }

  @Test
  void aBusyRecordingHoldsUpOnlyItsOwnTasks() throws Exception {
    StoreId busy = StoreId.recording("tests", "busy");
    CompletableFuture<Void> release = new CompletableFuture<>();
    BlockingQueue<String> ran = new LinkedBlockingQueue<>();
    try (TaskScheduler scheduler = newStrategy().start(1)) {
      scheduler.schedule(new Task(busy, release::join));
      scheduler.schedule(new Task(busy, () -> ran.add("busy")));
      scheduler.schedule(new Task(StoreId.recording("tests", "other"), () -> ran.add("other")));
      assertThat(ran.take()).isEqualTo("other");
      assertThat(ran).isEmpty();
      release.complete(null);
      assertThat(ran.take()).isEqualTo("busy");
    }
  }
}

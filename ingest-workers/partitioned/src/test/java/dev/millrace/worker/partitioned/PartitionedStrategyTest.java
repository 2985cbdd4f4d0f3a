package dev.millrace.worker.partitioned;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import dev.millrace.api.store.StoreId;
import dev.millrace.testkit.StrategyContract;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class PartitionedStrategyTest extends StrategyContract {
  @Override
  protected IngestStrategy newStrategy() {
    return new PartitionedStrategy();
  }

  private record Task(Stage stage, Runnable work) implements IngestTask {
    @Override
    public StoreId store() {
      return null;
    }

    @Override
    public void run() {
      work.run();
    }
  }

  @Test
  void applyingGoesBeforeDecoding() throws Exception {
    CompletableFuture<Void> release = new CompletableFuture<>();
    BlockingQueue<IngestTask.Stage> ran = new LinkedBlockingQueue<>();
    try (TaskScheduler scheduler = newStrategy().start(1)) {
      scheduler.schedule(new Task(IngestTask.Stage.APPLY, release::join));
      for (IngestTask.Stage stage : List.of(IngestTask.Stage.DECODE, IngestTask.Stage.APPLY)) {
        scheduler.schedule(new Task(stage, () -> ran.add(stage)));
      }
      release.complete(null);
      assertThat(List.of(ran.take(), ran.take()))
          .containsExactly(IngestTask.Stage.APPLY, IngestTask.Stage.DECODE);
    }
  }
}

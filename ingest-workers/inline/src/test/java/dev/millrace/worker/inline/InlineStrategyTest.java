package dev.millrace.worker.inline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import dev.millrace.api.store.StoreId;
import dev.millrace.testkit.StrategyContract;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class InlineStrategyTest extends StrategyContract {
  @Override
  protected IngestStrategy newStrategy() {
    return new InlineStrategy();
  }

  private record Task(Runnable work) implements IngestTask {
    @Override
    public Stage stage() {
      return Stage.DECODE;
    }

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
  void anEventLoopGetsOneTaskPerEmptySliceAndLeavingItRunsTheRest() {
    InlineStrategy strategy = new InlineStrategy();
    Queue<Runnable> loop = new ArrayDeque<>();
    List<Integer> ran = new ArrayList<>();
    strategy.runOn(loop::add, Duration.ZERO);
    try (TaskScheduler scheduler = strategy.start(1)) {
      List.of(1, 2, 3).forEach(number -> scheduler.schedule(new Task(() -> ran.add(number))));
      assertThat(ran).isEmpty();
      loop.remove().run();
      assertThat(ran).containsExactly(1);
      strategy.leaveLoop();
      assertThat(ran).containsExactly(1, 2, 3);
    }
  }
}

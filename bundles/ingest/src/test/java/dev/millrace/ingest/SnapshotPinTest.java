package dev.millrace.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.ingest.MemoryLimit;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** How the memory limit treats a reader that holds on to an old snapshot. */
class SnapshotPinTest {
  private final MemoryStore store = new MemoryStore();

  @Test
  void whatASnapshotPinsComesOutOfHistoryUntilItIsTooOld() throws Exception {
    MemoryBudget budget = new MemoryBudget(4_000_000);
    try (Pipeline pipeline = Pipelines.pipeline(store, new PartitionedStrategy(), 2, 4);
        Collector collector = new Collector(pipeline, line -> {})) {
      collector.set(budget);
      IngestSession session = pipeline.open(DamagePolicy.STOP);
      AtomicInteger tooOld = new AtomicInteger();
      MemoryLimit.Pin pin = null;
      for (int frame = 0; frame < 300_000; frame += 1000) {
        session.submit(MessageBatch.of(List.of(Recordings.scalars("/a", frame, frame + 1000))));
        assertThat(store.snapshot().bytes()).isLessThan(budget.limit());
        pin = frame == 100_000 ? collector.pin(tooOld::incrementAndGet) : pin;
      }
      session.flush();
      Await.until(
          () ->
              collector.stats().pinnedBytes() == budget.pinned()
                  && store.snapshot().historyBytes() <= budget.history() - budget.pinned());
      assertThat(tooOld).hasValue(1);
      pin.close();
      Await.until(() -> collector.stats().pinnedBytes() == 0);
    }
  }
}

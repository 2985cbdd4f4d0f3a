package dev.millrace.ingest;

import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.worker.inline.InlineStrategy;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import dev.millrace.worker.perstore.PerStoreStrategy;
import dev.millrace.worker.single.SingleStrategy;
import java.util.List;

/** Pipelines with the shipped strategies. */
public final class Pipelines {
  private Pipelines() {}

  public static List<IngestStrategy> strategies() {
    return List.of(
        new InlineStrategy(),
        new SingleStrategy(),
        new PerStoreStrategy(),
        new PartitionedStrategy());
  }

  public static Pipeline pipeline(
      ChunkStore store, IngestStrategy strategy, int workers, int queueMessages) {
    Pipeline pipeline = new Pipeline(store, warning -> {});
    pipeline.addStrategy(strategy);
    pipeline.configure(
        IngestSettings.defaults()
            .withStrategy(strategy.name())
            .withWorkers(workers)
            .withQueueMessages(queueMessages));
    return pipeline;
  }
}

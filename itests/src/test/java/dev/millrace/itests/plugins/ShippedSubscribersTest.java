package dev.millrace.itests.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Row;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.ingest.Collector;
import dev.millrace.ingest.Subscribed;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.subscriber.histogram.TimeHistogram;
import dev.millrace.subscriber.scalars.ScalarStats;
import dev.millrace.subscriber.tree.EntityTree;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The subscribers that come with Millrace, behind the real pipeline and its memory limit. */
@Timeout(60)
class ShippedSubscribersTest extends Subscribed {
  private void subscribeAll() {
    subscribe("tree", new EntityTree());
    subscribe("histogram", new TimeHistogram(), "partitioned", true);
    subscribe("stats", new ScalarStats(), "partitioned", true, "components", "Scalars:scalars");
  }

  private List<List<Object>> rows(String name, Map<String, String> options)
      throws InterruptedException {
    StateTable table = hub.table(name, options);
    return IntStream.range(0, table.rowCount()).mapToObj(table::row).toList();
  }

  @Test
  void oneReadingHasAllTablesAtOneCommitWhileDataFlows() throws Exception {
    subscribeAll();
    AtomicBoolean stop = new AtomicBoolean();
    FutureTask<Void> writer =
        new FutureTask<>(
            () -> {
              for (long frame = 0; frame < 2_000_000 && !stop.get(); frame++) {
                send(Recordings.scalar("/e" + frame % 5, frame));
              }
              return null;
            });
    new Thread(writer).start();
    try {
      Await.until(() -> !rows("tree", Map.of()).isEmpty());
      for (Set<Long> commits = new HashSet<>(); commits.size() < 100; ) {
        Subscriptions.Reading reading =
            hub.read(
                Map.of("tree", Map.of(), "histogram", Map.of("sum", "true"), "stats", Map.of()));
        StateTable stats = reading.table("stats");
        assertThat(reading.table("tree").row(0).get(2))
            .isEqualTo(reading.table("histogram").row(0).get(3))
            .isEqualTo(
                IntStream.range(0, stats.rowCount())
                    .mapToLong(row -> (Long) stats.row(row).get(4))
                    .sum());
        commits.add(reading.commit());
      }
    } finally {
      stop.set(true);
      writer.get();
    }
  }

  @Test
  void seriesFollowCollectionAndTheirStateIsCounted() throws Exception {
    subscribeAll();
    try (Collector collector = new Collector(pipeline, log::add)) {
      collector.set(new MemoryBudget(2_000_000));
      for (int part = 0; part < 300; part++) {
        send(Recordings.scalars("/a/b", 500L * part, 500L * part + 500));
      }
      settle();
      Await.until(
          () -> collector.stats().collectedRows() > 0 && collector.stats().subscriberBytes() > 0);
    }

    settle();
    StoreView view = store.snapshot().store(Recordings.STORE);
    assertThat(rows("tree", Map.of()).get(0).get(2))
        .isEqualTo(Recordings.chunks(view).mapToLong(Chunk::rowCount).sum());
    assertThat(rows("histogram", Map.of()).get(0).get(3))
        .isEqualTo(rows("tree", Map.of()).get(0).get(2));
  }

  @Test
  void aStateThatOutgrowsTheLimitIsCutOff() throws Exception {
    ScalarStats stats = subscribe("scalars", new ScalarStats(), "partitioned", true);
    try (Collector collector = new Collector(pipeline, log::add)) {
      collector.set(new MemoryBudget(4_000_000));
      for (int entity = 0; entity < 200; entity++) {
        send(
            Recordings.add(
                "/e" + entity,
                Row.builder()
                    .at(Recordings.FRAME, 1)
                    .with(Recordings.VALUE, Collections.nCopies(64, 1.0).toArray())
                    .build()));
      }
      Await.until(() -> status("scalars").failure() != null);
      assertThat(status("scalars").failure()).contains("over half of the memory limit");
      assertThat(stats.heapBytes()).isZero();
    }
  }
}

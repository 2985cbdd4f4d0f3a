package dev.millrace.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.TaskScheduler;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.store.MemoryStore;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The pipeline's guarantees under each shipped strategy, also while strategies come, go and fail.
 */
@Timeout(60)
@org.junit.jupiter.params.ParameterizedClass
@MethodSource("dev.millrace.ingest.Pipelines#strategies")
class StrategiesInThePipelineTest {
  private final MemoryStore store = new MemoryStore();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final IngestStrategy strategy;

  StrategiesInThePipelineTest(IngestStrategy strategy) {
    this.strategy = strategy;
  }

  @AfterEach
  void endThreads() {
    threads.shutdownNow();
  }

  private List<Future<IngestStats>> startSources(Pipeline pipeline, int frames) {
    return Stream.of("/x", "/y")
        .map(
            name ->
                threads.submit(
                    () -> {
                      IngestSession session = pipeline.open(DamagePolicy.STOP);
                      PipelineTest.send(session, name, frames, new Random(name.hashCode()));
                      return session.flush();
                    }))
        .toList();
  }

  private void assertAllStored(List<Future<IngestStats>> sources, int frames) throws Exception {
    for (Future<IngestStats> source : sources) {
      assertThat(source.get())
          .extracting(IngestStats::rows, IngestStats::droppedCells)
          .containsExactly((long) frames, 0L);
    }
    assertThat(
            PipelineTest.prefix(store.snapshot(), "/x")
                + PipelineTest.prefix(store.snapshot(), "/y"))
        .isEqualTo(2 * frames);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void snapshotsTakenMeanwhileArePrefixes(int capacity) throws Exception {
    try (Pipeline pipeline = Pipelines.pipeline(store, strategy, 3, capacity)) {
      List<Future<IngestStats>> sources = startSources(pipeline, 10_000);
      int before = 0;
      while (!sources.stream().allMatch(Future::isDone)) {
        Snapshot snapshot = store.snapshot();
        int rows = PipelineTest.prefix(snapshot, "/x") + PipelineTest.prefix(snapshot, "/y");
        assertThat(rows).isGreaterThanOrEqualTo(before);
        before = rows;
      }
      assertAllStored(sources, 10_000);
      assertThat(pipeline.totals().messages()).isEqualTo(20_000);
      assertThat(pipeline.latencies().percentileNanos(99))
          .isGreaterThanOrEqualTo(pipeline.latencies().percentileNanos(50))
          .isPositive();
    }
  }

  @Test
  void manyRecordingsKeepTheirOwnRows() throws Exception {
    try (Pipeline pipeline = Pipelines.pipeline(store, strategy, 2, 50)) {
      IngestSession session = pipeline.open(DamagePolicy.STOP);
      for (int i = 0; i < 600; i++) {
        session.submit(
            MessageBatch.of(
                List.of(
                    new Message.AddChunk(
                        StoreId.recording("tests", "r" + i % 60),
                        Recordings.scalar("/x", i).chunk()))));
      }
      session.flush();
      assertThat(store.snapshot().stores())
          .hasSize(60)
          .allSatisfy(view -> assertThat(Recordings.cells(view)).hasSize(10));
    }
  }

  @Test
  void itCanBeRemovedAndReconfiguredMidStream() throws Exception {
    try (Pipeline pipeline = Pipelines.pipeline(store, strategy, 2, 100)) {
      List<Future<IngestStats>> sources = startSources(pipeline, 20_000);
      Random random = new Random(1);
      while (!sources.stream().allMatch(Future::isDone)) {
        pipeline.removeStrategy(strategy);
        pipeline.addStrategy(strategy);
        pipeline.configure(
            pipeline
                .settings()
                .withWorkers(1 + random.nextInt(3))
                .withQueueMessages(1 + random.nextInt(200)));
      }
      assertAllStored(sources, 20_000);
    }
  }

  private static IngestStrategy faulty(Consumer<IngestTask> schedule) {
    return new IngestStrategy() {
      @Override
      public String name() {
        return "faulty";
      }

      @Override
      public TaskScheduler start(int workers) {
        AtomicInteger sound = new AtomicInteger(20);
        return new TaskScheduler() {
          @Override
          public void schedule(IngestTask task) {
            if (sound.getAndDecrement() > 0) {
              task.run();
            } else {
              schedule.accept(task);
            }
          }

          @Override
          public void close() {
            throw new IllegalStateException("cannot even close");
          }
        };
      }
    };
  }

  @ParameterizedTest
  @CsvSource({
    "forgets, none of its tasks",
    "blocks, none of its tasks",
    "throws, threw java.lang.ArithmeticException"
  })
  void itTakesOverFromOneThatFails(String fault, String reported) throws Exception {
    List<String> log = new CopyOnWriteArrayList<>();
    try (Pipeline pipeline = new Pipeline(store, log::add)) {
      pipeline.addStrategy(strategy);
      pipeline.addStrategy(
          faulty(
              task -> {
                if (fault.equals("throws")) {
                  throw new ArithmeticException();
                }
                while (fault.equals("blocks") && !Thread.currentThread().isInterrupted()) {
                  LockSupport.park();
                }
              }));
      pipeline.configure(pipeline.settings().withStrategy("faulty").withQueueMessages(100));
      List<Future<IngestStats>> sources = startSources(pipeline, 2000);
      Await.until(
          () -> {
            pipeline.tick(log.isEmpty() ? 100 : 0);
            return sources.stream().allMatch(Future::isDone);
          });
      assertAllStored(sources, 2000);
      assertThat(log).hasSize(2);
      assertThat(log.get(0)).contains("'faulty'", reported, "cut off");
      assertThat(log.get(1)).contains("'" + strategy.name() + "' takes over");
    }
  }

  @Test
  void sourcesWaitForItAndTheLogSaysWhy() throws Exception {
    List<String> log = new CopyOnWriteArrayList<>();
    try (Pipeline pipeline = new Pipeline(store, log::add)) {
      pipeline.configure(pipeline.settings().withStrategy(strategy.name()));
      List<Future<IngestStats>> sources = startSources(pipeline, 2000);
      Await.until(() -> !log.isEmpty());
      assertThat(store.snapshot().commit()).isZero();
      pipeline.addStrategy(strategy);
      assertAllStored(sources, 2000);
      assertThat(log).singleElement().asString().contains("no ingestion strategy", "sources wait");
    }
  }
}

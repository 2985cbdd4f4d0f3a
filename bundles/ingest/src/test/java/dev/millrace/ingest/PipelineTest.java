package dev.millrace.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.TaskScheduler;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Guarantees 3 to 5: commands keep their place, snapshots are prefixes, and queues are bounded. */
@Timeout(60)
class PipelineTest {
  private final MemoryStore store = new MemoryStore();

  /** Keeps its tasks for the test to run, in any order. */
  static final class Manual implements IngestStrategy, TaskScheduler {
    final BlockingDeque<IngestTask> tasks = new LinkedBlockingDeque<>();

    @Override
    public String name() {
      return "manual";
    }

    @Override
    public TaskScheduler start(int workers) {
      return this;
    }

    @Override
    public void schedule(IngestTask task) {
      tasks.add(task);
    }

    @Override
    public void close() {}

    boolean runAny(Random random) {
      List<IngestTask> waiting = List.copyOf(tasks);
      if (!waiting.isEmpty()) {
        IngestTask task = waiting.get(random.nextInt(waiting.size()));
        tasks.remove(task);
        task.run();
        task.run();
      }
      return !waiting.isEmpty();
    }
  }

  /** Sends frames 0, 1, 2 and so on, spread over entities that its name begins. */
  static void send(IngestSession session, String name, int frames, Random random)
      throws InterruptedException {
    for (int frame = 0; frame < frames; ) {
      List<Message> batch = new ArrayList<>();
      for (int left = 1 + random.nextInt(20); left > 0 && frame < frames; left--) {
        batch.add(Recordings.scalar(name + "/" + random.nextInt(12), frame++));
      }
      session.submit(MessageBatch.of(batch));
    }
  }

  /** Returns how many of a source's frames a snapshot has, which must be the first so many. */
  static int prefix(Snapshot snapshot, String name) {
    long[] frames =
        snapshot.stores().stream()
            .flatMap(Recordings::chunks)
            .filter(chunk -> chunk.entity().isWithin(EntityPath.parse(name)))
            .flatMapToLong(
                chunk ->
                    IntStream.range(0, chunk.rowCount())
                        .mapToLong(
                            row -> {
                              assertThat(chunk.cell(0, row).get(0))
                                  .isEqualTo((double) chunk.times(0).at(row));
                              return chunk.times(0).at(row);
                            }))
            .sorted()
            .toArray();
    assertThat(frames).isEqualTo(LongStream.range(0, frames.length).toArray());
    return frames.length;
  }

  @Test
  void aConditionalDropSeesEarlierRowsAndLetsNoneSlipInBeforeIt() throws Exception {
    Manual manual = new Manual();
    try (Pipeline pipeline = Pipelines.pipeline(store, manual, 1, 10_000)) {
      IngestSession source = pipeline.open(DamagePolicy.STOP);
      MessageBatch late = MessageBatch.of(List.of(Recordings.scalar("/late", 0)));
      send(source, "/x", 10, new Random(1));
      StoreId spared = StoreId.recording("other", "spared");
      FutureTask<List<StoreId>> drop =
          new FutureTask<>(
              () ->
                  pipeline.dropIf(
                      List.of(spared, Recordings.STORE),
                      id ->
                          !id.equals(spared)
                              && prefix(store.snapshot(), "/x") == 10
                              && !source.trySubmit(late)));
      Thread dropper = new Thread(drop);
      dropper.start();
      Await.until(() -> dropper.getState() == Thread.State.WAITING || drop.isDone());
      Await.until(() -> !manual.runAny(new Random(1)) && drop.isDone());
      assertThat(drop.get()).containsExactly(Recordings.STORE);
      assertThat(store.snapshot().stores()).isEmpty();
      assertThat(pipeline.dropIf(List.of(Recordings.STORE), id -> false)).isEmpty();
      assertThat(source.trySubmit(late)).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void whateverOrderTasksRunInEverySnapshotIsAPrefix(int seed) throws Exception {
    Random random = new Random(seed);
    Manual manual = new Manual();
    try (Pipeline pipeline = Pipelines.pipeline(store, manual, 1, 10_000)) {
      send(pipeline.open(DamagePolicy.STOP), "/x", 200, random);
      IngestSession second = pipeline.open(DamagePolicy.STOP);
      send(second, "/y", 200, random);
      second.submit(MessageBatch.of(List.of(Message.SetStoreInfo.of(Recordings.STORE))));
      Map<Snapshot, Integer> seen = new HashMap<>();
      while (manual.runAny(random)) {
        Snapshot snapshot = store.snapshot();
        seen.put(snapshot, prefix(snapshot, "/x") + prefix(snapshot, "/y"));
        if (snapshot.commit() > 0 && snapshot.store(Recordings.STORE).info() != null) {
          assertThat(prefix(snapshot, "/y")).as("rows sent before the store info").isEqualTo(200);
        }
      }
      assertThat(seen).hasSizeGreaterThan(3).containsValue(400);
      assertThat(store.snapshot().store(Recordings.STORE).info()).isNotNull();
      seen.forEach(
          (snapshot, rows) ->
              assertThat(prefix(snapshot, "/x") + prefix(snapshot, "/y")).isEqualTo(rows));
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 1000000", "1000, 108"})
  void aFullQueueMakesTheSourceWait(int messages, long bytes) throws Exception {
    Manual manual = new Manual();
    try (Pipeline pipeline = Pipelines.pipeline(store, manual, 1, 1)) {
      pipeline.configure(new IngestSettings("manual", 1, messages, bytes));
      IngestSession session = pipeline.open(DamagePolicy.STOP);
      java.util.concurrent.FutureTask<IngestStats> sending =
          new java.util.concurrent.FutureTask<>(
              () -> {
                for (int frame = 0; frame < 10; frame++) {
                  session.submit(MessageBatch.of(List.of(Recordings.scalar("/x", frame))));
                }
                return session.flush();
              });
      Thread source = new Thread(sending);
      source.start();
      while (source.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
      assertThat(manual.tasks).hasSize(3);
      pipeline.addStrategy(new PartitionedStrategy());
      pipeline.removeStrategy(manual);
      assertThat(sending.get().stalledNanos()).isPositive();
      assertThat(prefix(store.snapshot(), "/x")).isEqualTo(10);
    }
  }

  @Test
  void aSourceThatBreaksFailsAlone() throws Exception {
    try (Pipeline pipeline = Pipelines.pipeline(store, new PartitionedStrategy(), 2, 100)) {
      IngestSession broken = pipeline.open(DamagePolicy.STOP);
      broken.submit(
          new MessageBatch() {
            @Override
            public int messageCount() {
              return 1;
            }

            @Override
            public long bytes() {
              return 0;
            }

            @Override
            public void decode(Sink sink) {
              throw new ArithmeticException("a bug in the source");
            }
          });
      assertThatThrownBy(broken::flush).hasRootCauseMessage("a bug in the source");
      IngestSession sound = pipeline.open(DamagePolicy.STOP);
      send(sound, "/x", 50, new Random(1));
      assertThat(sound.flush().rows()).isEqualTo(50);
    }
  }

  @Test
  void aFullStoreIsAnErrorAndKeepsAPrefix() {
    MemoryStore small = new MemoryStore(100_000);
    try (Pipeline pipeline = Pipelines.pipeline(small, new PartitionedStrategy(), 2, 100)) {
      IngestSession session = pipeline.open(DamagePolicy.STOP);
      assertThatThrownBy(() -> send(session, "/x", 100_000, new Random(1)))
          .isInstanceOf(StoreFullException.class);
      assertThat(prefix(small.snapshot(), "/x")).isBetween(1000, 5000);
    }
  }
}

package dev.millrace.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.arrow.Arrows;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.ingest.Pipeline;
import dev.millrace.ingest.Pipelines;
import dev.millrace.query.Queries;
import dev.millrace.store.MemoryStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SDK's batching, bounds and errors, with sinks in this process. */
class SdkTest {
  private static final Duration LONG = Duration.ofSeconds(60);

  private final Queue<Message> received = new ConcurrentLinkedQueue<>();
  private final Queue<String> problems = new ConcurrentLinkedQueue<>();
  private final CountDownLatch release = new CountDownLatch(1);

  private RecordingBuilder builder() {
    return Recording.builder("tests").onProblem(problems::add);
  }

  /** A sink that hangs until it is released. */
  private void stuck(Message message) {
    try {
      release.await();
      received.add(message);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private List<Chunk> chunks() {
    return Recordings.additions(List.copyOf(received)).stream()
        .map(Message.AddChunk::chunk)
        .filter(chunk -> !chunk.entity().equals(EntityPath.PROPERTIES))
        .toList();
  }

  private static void logFrames(Recording recording, String entity, long from, long to) {
    for (long frame = from; frame < to; frame++) {
      recording.setSequence("frame", frame);
      recording.log(entity, Scalars.of((double) frame));
    }
  }

  @Test
  void threadsHaveTheirOwnTimesAndEveryRowArrivesOnce() throws Exception {
    MemoryStore store = new MemoryStore();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (Recording recording = builder().store(store).maxBytesInFlight(100_000).open()) {
      for (Future<Delivery> flush :
          threads.invokeAll(
              LongStream.range(0, 4)
                  .<Callable<Delivery>>mapToObj(
                      thread ->
                          () -> {
                            logFrames(recording, "shared", thread * 50_000, (thread + 1) * 50_000);
                            Delivery delivery = recording.flush(LONG);
                            assertThat(
                                    Queries.latestAt(
                                            store.snapshot().recordings().get(0),
                                            EntityPath.parse("shared"),
                                            "Scalars:scalars",
                                            "frame",
                                            thread * 50_000 + 49_999)
                                        .cell()
                                        .get(0))
                                .isEqualTo(thread * 50_000 + 49_999.0);
                            return delivery;
                          })
                  .toList())) {
        assertThat(flush.get()).isEqualTo(Delivery.RECEIVED);
      }
    } finally {
      threads.shutdown();
    }
    assertThat(Recordings.frames(Recordings.chunks(store.snapshot().recordings().get(0))))
        .isEqualTo(Recordings.range(0, 200_000));
    assertThat(problems).isEmpty();
  }

  @Test
  void rowsLeaveByCountByFormAndByTimer() throws Exception {
    try (Recording recording =
        builder().forward(received::add).flushEvery(LONG).flushRows(100).logTick(true).open()) {
      logFrames(recording, "a", 0, 250);
      Await.until(() -> chunks().size() == 2);
      recording.log("a", Scalars.of(1, 2));
      recording.log("a", TextLog.of("another form"));
    }
    assertThat(chunks()).extracting(Chunk::rowCount).containsExactly(100, 100, 51, 1);
    assertThat(chunks()).allMatch(Chunk::isSortedByRowId);
    assertThat(chunks().get(2).cell(0, 49) + " " + chunks().get(2).cell(0, 50))
        .isEqualTo("[249.0] [1.0, 2.0]");
    assertThat(chunks().get(0).schema().timelines())
        .extracting(Timeline::name)
        .containsExactly("frame", "log_tick", "log_time");
    received.clear();
    try (Recording recording = builder().forward(received::add).logTime(false).open()) {
      logFrames(recording, "a", 0, 1);
      Await.until(() -> chunks().size() == 1);
      assertThat(chunks().get(0).schema().timelines()).containsExactly(Recordings.FRAME);
    }
  }

  @Test
  void rowsOutOfOrderLeaveInPieces() {
    try (Recording recording = builder().forward(received::add).flushEvery(LONG).open()) {
      LongStream.range(0, 600).forEach(step -> logFrames(recording, "a", -step, 1 - step));
    }
    assertThat(chunks()).extracting(Chunk::rowCount).containsExactly(256, 256, 88);
  }

  @Test
  void droppingNeverWaitsAndKeepsStaticDataAndTheNewest() {
    try (Recording recording =
        builder()
            .forward(this::stuck)
            .whenFull(WhenFull.DROP_OLDEST)
            .maxBytesInFlight(1 << 20)
            .open()) {
      recording.logStatic("a", new SeriesLines().names("kept"));
      for (int version = 0; version < 100; version++) {
        recording.logStatic("map", TextDocument.of(version + " ".repeat(80_000)));
        recording.flush(Duration.ZERO);
      }
      logFrames(recording, "a", 0, 500_000);
      assertThat(recording.flush(Duration.ofMillis(20))).isEqualTo(Delivery.TIMED_OUT);
      assertThat(recording.status().get(0).pendingBytes()).isBetween(1L, 1L << 20);
      release.countDown();
      assertThat(recording.flush(LONG)).isEqualTo(Delivery.REFUSED);
      List<Long> frames = Recordings.frames(chunks().stream());
      assertThat(frames)
          .endsWith(499_998L, 499_999L)
          .hasSize(500_000 - (int) recording.status().get(0).droppedRows())
          .hasSizeLessThan(40_000);
      assertThat(String.join("\n", Recordings.cells(chunks().stream().filter(Chunk::isStatic))))
          .contains("[kept]", "[99 ");
      assertThat(recording.flush(LONG)).isEqualTo(Delivery.RECEIVED);
    }
    assertThat(problems).anyMatch(problem -> problem.contains("rows were dropped"));
  }

  @Test
  void waitingBoundsMemoryAndLosesNothing() throws Exception {
    try (Recording recording =
        builder().forward(this::stuck).maxBytesInFlight(1 << 20).patience(Duration.ZERO).open()) {
      Thread logger = new Thread(() -> logFrames(recording, "a", 0, 200_000));
      logger.start();
      Await.until(() -> logger.getState() == Thread.State.TIMED_WAITING);
      assertThat(recording.status().get(0).pendingBytes()).isBetween(1L << 19, 1_100_000L);
      release.countDown();
      logger.join();
    }
    assertThat(Recordings.frames(chunks().stream())).isEqualTo(Recordings.range(0, 200_000));
  }

  @Test
  void sinksThatFailOrHangStopNeitherTheOthersNorClosing(@TempDir Path folder) {
    Path file = folder.resolve("run.rrd");
    Recording recording =
        builder()
            .save(file)
            .forward(this::stuck)
            .forward(
                message -> {
                  throw new IllegalStateException("no thanks");
                })
            .maxBytesInFlight(1 << 20)
            .patience(Duration.ofSeconds(1))
            .open();
    logFrames(recording, "a", 0, 100_000);
    assertThat(recording.close(Duration.ofSeconds(2))).isEqualTo(Delivery.TIMED_OUT);
    logFrames(recording, "a", 0, 1);
    assertThat(Recordings.frames(Recordings.chunks(RrdFiles.load(file))))
        .isEqualTo(Recordings.range(0, 100_000));
    assertThat(recording.status())
        .extracting(SinkStatus::state)
        .containsExactly(SinkStatus.State.CLOSED, SinkStatus.State.CLOSED, SinkStatus.State.FAILED);
    assertThat(recording.status())
        .extracting(SinkStatus::droppedRows)
        .containsExactly(1L, 100_002L, 100_002L);
    assertThat(String.join("\n", problems)).contains("no thanks", "closed before it answered");
  }

  @Test
  void aFileIsDurableOnceFlushed(@TempDir Path folder) {
    try (Recording recording = builder().save(folder.resolve("run.rrd")).open()) {
      logFrames(recording, "a", 0, 3);
      assertThat(recording.flush(LONG)).isEqualTo(Delivery.DURABLE);
      assertThat(Recordings.frames(Recordings.chunks(RrdFiles.load(folder.resolve("run.rrd")))))
          .containsExactly(0L, 1L, 2L);
    }
    assertThatThrownBy(() -> builder().save(folder.resolve("no/run.rrd")).open())
        .hasMessageContaining("no/run.rrd");
  }

  @Test
  void badArgumentsNameTheEntityAndComponentAndLogNothing() {
    try (Recording recording = builder().forward(received::add).open()) {
      Map.of(
              "Points3D:positions: it takes 3",
              Points3D.of(1, 2),
              "Points2D:class_ids: 70000",
              Points2D.of(1, 2).classIds(70_000),
              "TextLog:text: the values are null",
              TextLog.of(null),
              "Image:buffer: 2 by 2 pixels take 12",
              Image.of(2, 2, Image.Model.RGB, new byte[11]),
              "Image:buffer: -2 by -2 pixels is not a valid size",
              Image.of(-2, -2, Image.PixelFormat.NV12, new byte[6]),
              "Tensor:data: the shape [2, 2]",
              Tensor.of(new float[3], 2, 2),
              "v: x is not",
              Components.of("v", DataType.of(TypeKind.INT8), List.of("x")),
              "there is no component",
              new Points3D())
          .forEach(
              (text, wrong) ->
                  assertThatThrownBy(() -> recording.log("arm/tip", wrong))
                      .isInstanceOf(IllegalArgumentException.class)
                      .hasMessageStartingWith("entity /arm/tip: " + text));
      assertThatThrownBy(() -> recording.sendColumns("a", Times.sequence("n", 1, 2), Scalars.of(1)))
          .hasMessageStartingWith("entity /a: Scalars:scalars: 1 instances for 2 rows");
      assertThatThrownBy(() -> recording.log("a", Scalars.of(1), Scalars.of(2)))
          .hasMessageContaining("given twice");
      assertThatThrownBy(() -> recording.log("a\uD83D", Scalars.of(1)))
          .hasMessageContaining("surrogate");
      assertThatThrownBy(
              () ->
                  recording.log(
                      "a",
                      Components.of(
                          "deep",
                          Stream.iterate(DataType.of(TypeKind.BOOL), DataType::listOf)
                              .skip(63)
                              .findFirst()
                              .orElseThrow(),
                          List.of())))
          .hasMessageContaining("deep: its type has more than 64");
      recording.setSequence("frame", 1);
      assertThatThrownBy(() -> recording.setDurationNanos("frame", 1))
          .hasMessageContaining("is a sequence");
    }
    assertThat(chunks()).isEmpty();
  }

  @Test
  void arrowVectorsAndTablesGoThroughThePipeline() throws Exception {
    MemoryStore store = new MemoryStore();
    try (Pipeline pipeline = Pipelines.pipeline(store, Pipelines.strategies().get(0), 2, 100);
        Recording recording = builder().store(pipeline).open();
        var allocator = new org.apache.arrow.memory.RootAllocator();
        var times = new org.apache.arrow.vector.TimeStampMilliVector("t", allocator)) {
      times.setSafe(0, 5);
      times.setValueCount(1);
      recording.sendColumns(
          "vectors",
          Times.of("t", Arrows.column(times)),
          Components.of(ComponentDescriptor.of("when"), Arrows.column(times)));
      recording.sendDataframe(
          StateTable.builder()
              .integers("n")
              .text("/table:state")
              .row(3, "idle")
              .build()
              .toTable()
              .reader(),
          "n");
      assertThat(recording.flush(LONG)).isEqualTo(Delivery.RECEIVED);
    }
    StoreView view = store.snapshot().recordings().get(0);
    assertThat(
            Queries.latestAt(view, EntityPath.parse("vectors"), "when", "t", Long.MAX_VALUE)
                .time("t"))
        .isEqualTo(5_000_000);
    assertThat(Queries.latestAt(view, EntityPath.parse("table"), "state", "n", 3).cell())
        .hasToString("[idle]");
  }

  @Test
  void aListenerMayLogAndAFlushAfterClosingTellsOfTheLoss() throws Exception {
    AtomicReference<Recording> self = new AtomicReference<>();
    Recording recording =
        builder()
            .maxBytesInFlight(1 << 20)
            .onProblem(problem -> self.get().log("log", TextLog.of(problem)))
            .forward(
                message -> {
                  stuck(message);
                  throw new IllegalStateException("no thanks");
                })
            .open();
    self.set(recording);
    Thread logger = new Thread(() -> logFrames(recording, "a", 0, 200_000));
    logger.start();
    Await.until(() -> logger.getState() == Thread.State.TIMED_WAITING);
    release.countDown();
    logger.join();
    assertThat(recording.close(LONG)).isEqualTo(Delivery.REFUSED);
    Recording closed = builder().forward(message -> {}).open();
    assertThat(closed.close(LONG)).isEqualTo(Delivery.RECEIVED);
    logFrames(closed, "a", 0, 1);
    assertThat(closed.flush(LONG)).isEqualTo(Delivery.REFUSED);
  }
}

package dev.millrace.store;

import static dev.millrace.fixtures.Recordings.FRAME;
import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.CollectionStep;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreFeed;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.fixtures.Heap;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the store keeps and gives up when it has to shrink. */
class CollectionTest {
  private static final long UNLIMITED = Long.MAX_VALUE;
  private static final ComponentSpec SAMPLE =
      new ComponentSpec(ComponentDescriptor.of("VideoStream:sample"), Recordings.BLOB.type());

  private final MemoryStore store = new MemoryStore();
  private final StoreWriter writer = store.openWriter();
  private final List<StoreEvent> events = new ArrayList<>();
  private final List<StoreId> evicted = new ArrayList<>();

  private void write(Message... messages) {
    events.addAll(writer.write(List.of(messages)).events());
  }

  private void collect(long history, long total) {
    for (CollectionStep step = writer.collect(history, total);
        step != null;
        step = writer.collect(history, total)) {
      events.addAll(Recordings.commit(store, step).events());
      evicted.addAll(step.outcome().stores());
    }
    assertThat(store.snapshot().historyBytes()).isBetween(0L, history);
    assertThat(store.snapshot().bytes()).isLessThanOrEqualTo(total);
  }

  private StoreView view() {
    return store.snapshot().store(STORE);
  }

  private List<Long> frames() {
    return Recordings.frames(Recordings.chunks(view()));
  }

  private void assertEventsAddUp() {
    Map<String, Integer> counts = new TreeMap<>();
    for (StoreEvent event : events) {
      Recordings.cells(Stream.of(event.chunk()))
          .forEach(
              cell ->
                  counts.merge(
                      cell, event.isAddition() ? 1 : -1, (a, b) -> a + b == 0 ? null : a + b));
    }
    assertThat(counts.values()).allMatch(count -> count == 1);
    assertThat(List.copyOf(counts.keySet()))
        .isEqualTo(
            Recordings.cells(store.snapshot().stores().stream().flatMap(Recordings::chunks)));
  }

  @Test
  void theOldestCommitsGoFirstAcrossRecordingsAndWithinOpenChunks() {
    StoreId other = StoreId.recording("tests", "two");
    for (int frame = 0; frame < 20_000; frame++) {
      write(
          Recordings.in(
              frame % 2 == 0 ? STORE : other, Recordings.scalar("/e" + frame % 10, frame)));
      collect(300_000, UNLIMITED);
    }
    long horizon =
        Math.max(
            view().horizon().times().get("frame"),
            store.snapshot().store(other).horizon().times().get("frame"));
    assertThat(horizon).isBetween(10_000L, 18_000L);
    // What is left is every later row, and the last of each of the ten entities.
    assertThat(Recordings.frames(store.snapshot().stores().stream().flatMap(Recordings::chunks)))
        .isEqualTo(Recordings.range(horizon - 9, 20_000));
  }

  @Test
  void transformsKeepTheLastRowOfEachChildFrame() {
    for (int frame = 0; frame < 100; frame++) {
      write(
          Recordings.add(
              "/tf",
              Row.builder()
                  .at(FRAME, frame)
                  .with(Archetypes.TRANSFORM_3D.field("translation"), List.of(frame, 0, 0))
                  .with(
                      Archetypes.TRANSFORM_3D.field("child_frame"),
                      frame == 3 ? "base" : frame % 2 == 0 ? "left" : "right")
                  .build()));
    }
    collect(0, UNLIMITED);
    assertThat(frames()).containsExactly(3L, 98L, 99L);
  }

  @Test
  void staticTransformsCountPerChildFrameAndTravelInOneChunk() {
    BiFunction<String, Integer, Row.Builder> joint =
        (frame, x) ->
            Row.builder()
                .with(Archetypes.TRANSFORM_3D.field("child_frame"), frame)
                .with(Archetypes.TRANSFORM_3D.field("translation"), List.of(x, 0, 0));
    write(
        Recordings.add(
            "/tf",
            joint.apply("a", 1).build(),
            joint
                .apply("b", 2)
                .with(Archetypes.TRANSFORM_3D.field("scale"), List.of(2, 2, 2))
                .build(),
            joint.apply("c", 3).build()));
    write(Recordings.add("/tf", joint.apply("a", 4).build()));
    collect(0, UNLIMITED);
    assertEventsAddUp();
    assertThat(view().staticCell(EntityPath.parse("/tf"), "Transform3D:translation").cell())
        .hasToString("[[4.0, 0.0, 0.0]]");
    Chunk chunk = Recordings.additions(store.follow(null).next(UNLIMITED)).get(0).chunk();
    assertThat(IntStream.range(0, chunk.rowCount()).mapToObj(row -> chunk.cell(0, row).get(0)))
        .containsExactly("b", "c", "a");
  }

  @ParameterizedTest
  @CsvSource({
    "H.264, 000000016742c01e0000000168ce3c800000010605ff0000016588840000, 0000000106051100000001419a240000",
    "H.265, 0000000140010c01000000014201010100000001440100000000012601af00, 000000010201d0110000",
    "AV1, 12000a0300000032031000ff, 120032033000ff"
  })
  void videoKeepsItsSamplesBackToAKeyframe(String codec, String keyframe, String other) {
    for (int frame = 0; frame < 97; frame++) {
      write(
          Recordings.add(
              "/video",
              Row.builder()
                  .at(FRAME, frame)
                  .with(
                      SAMPLE.descriptor(),
                      Recordings.blob(HexFormat.of().parseHex(frame % 30 == 0 ? keyframe : other)))
                  .build()));
      if (frame % 4 == 0) {
        collect(0, UNLIMITED);
      }
    }
    assertThat(frames()).as(codec).isEqualTo(Recordings.range(90, 97));
  }

  private static Message mesh(StoreId id, String entity) {
    return Recordings.in(
        id,
        Recordings.add(
            entity,
            Row.builder().with(Recordings.BLOB.descriptor(), Recordings.noise(100_000)).build()));
  }

  @Test
  void idleRecordingsLeaveFirstAndTheCurrentBlueprintStays() {
    StoreId blueprint = new StoreId(StoreId.Kind.BLUEPRINT, "tests", "layout");
    write(
        Recordings.in(blueprint, Recordings.scalar("/view", 1)),
        Recordings.in(blueprint, Recordings.scalar("/view", 2)),
        new Message.ActivateBlueprint(blueprint, true, true));
    write(mesh(STORE, "/map"));
    List<StoreId> runs =
        IntStream.range(0, 30).mapToObj(run -> StoreId.recording("tests", "run-" + run)).toList();
    for (StoreId run : runs) {
      write(
          Message.SetStoreInfo.of(run),
          mesh(run, "/mesh"),
          Recordings.in(run, Recordings.scalar("/a", 7)),
          Recordings.scalar("/a", runs.indexOf(run)));
      collect(600_000, 1_000_000);
    }
    assertThat(evicted).hasSizeBetween(20, 24).isEqualTo(runs.subList(0, evicted.size()));
    assertThat(view().entities()).contains(EntityPath.parse("/map"));
    assertThat(Recordings.frames(Recordings.chunks(store.snapshot().store(blueprint))))
        .containsExactly(1L, 2L);
    assertEventsAddUp();

    write(Recordings.in(runs.get(0), Recordings.scalar("/a", 8)));
    StoreView returned = store.snapshot().store(runs.get(0));
    assertThat(returned.info()).isNotNull();
    assertThat(returned.horizon()).isEqualTo(new Horizon(Map.of("frame", 7L), 2));
  }

  @Test
  void historyStaysLevelAmongEverNewEntitiesAndTheAccountStaysTrue() {
    long before = Heap.liveBytes();
    LongSummaryStatistics history = new LongSummaryStatistics();
    for (int frame = 0; frame < 60_000; frame += 20) {
      List<Message> batch =
          new ArrayList<>(List.of(Recordings.scalars("/steady", frame, frame + 20)));
      IntStream.range(frame, frame + 20)
          .forEach(track -> batch.add(Recordings.scalar("/track/" + track, track)));
      writer.write(batch);
      collect(8_000_000, 12_000_000);
      events.clear();
      if (frame > 6000) {
        history.accept(store.snapshot().historyBytes());
      }
    }
    assertThat(history.getMin()).isGreaterThan(6_500_000);
    assertThat(view().horizon().lostEntities()).isGreaterThan(40_000);
    assertThat(view().entities())
        .contains(EntityPath.parse("/steady"), EntityPath.parse("/track/59999"))
        .doesNotContain(EntityPath.parse("/track/0"));
    assertThat((double) store.snapshot().bytes() / (double) (Heap.liveBytes() - before))
        .isBetween(0.9, 1.1);
  }

  @Test
  void aFeedGivesInfosBlueprintsStaticDataAndThenHistory() {
    StoreId blueprint = new StoreId(StoreId.Kind.BLUEPRINT, "tests", "layout");
    LongStream.range(0, 500).forEach(frame -> write(Recordings.scalar("/a", frame)));
    write(
        mesh(STORE, "/map"),
        Recordings.in(blueprint, Recordings.scalar("/view", 1)),
        new Message.ActivateBlueprint(blueprint, true, false));
    assertThat(
            store.follow(null).next(UNLIMITED).stream()
                .map(
                    message ->
                        message instanceof Message.AddChunk add
                            ? add.chunk().entity() + " " + add.chunk().rowCount()
                            : message.getClass().getSimpleName()))
        .containsExactly(
            "SetStoreInfo", "SetStoreInfo", "/view 1", "ActivateBlueprint", "/map 1", "/a 500");
  }

  @Test
  void aSlowFeedGetsNoRowTwiceAndCountsThoseThatItMissed() {
    StoreFeed feed = store.follow(null);
    List<Chunk> received = new ArrayList<>();
    for (int frame = 0; frame < 200_000; frame += 100) {
      write(Recordings.scalars("/e" + frame % 700, frame, frame + 100));
      collect(400_000, UNLIMITED);
      if (frame % 5000 == 0) {
        Recordings.additions(feed.next(10_000)).forEach(add -> received.add(add.chunk()));
      }
    }
    while (feed.position() < store.snapshot().commit()) {
      Recordings.additions(feed.next(10_000)).forEach(add -> received.add(add.chunk()));
    }
    List<Long> frames = Recordings.frames(received.stream());
    assertThat(Set.copyOf(frames)).hasSameSizeAs(frames).containsAll(frames());
    assertThat(feed.skippedRows()).isPositive().isEqualTo(200_000 - frames.size());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void eventsAddUpToWhatIsLeft(int seed) {
    for (Message message : new RandomLog(new Random(seed * 7919L).nextLong(), 12_000).arrivals()) {
      write(message);
      collect(250_000, UNLIMITED);
    }
    assertEventsAddUp();
    collect(0, 0);
    assertThat(store.snapshot().bytes()).isZero();
    assertEventsAddUp();
  }
}

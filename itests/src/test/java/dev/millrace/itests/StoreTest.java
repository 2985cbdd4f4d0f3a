package dev.millrace.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreFeed;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.ingest.Pipeline;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the store does beyond answering queries: compaction, cursors, and its byte account. */
class StoreTest {
  private static final ComponentSpec BLOB =
      ComponentSpec.of(ComponentDescriptor.of("blob"), DataType.of(TypeKind.BINARY));

  private final MemoryStore store = new MemoryStore();
  private final StoreWriter writer = store.openWriter();

  private StoreView view() {
    return store.snapshot().store(Recordings.STORE);
  }

  private static Row[] rows(int count, IntFunction<Row.Builder> row) {
    return IntStream.range(0, count).mapToObj(row).map(Row.Builder::build).toArray(Row[]::new);
  }

  private static Row.Builder at(long frame) {
    return Row.builder().at(Recordings.FRAME, frame);
  }

  @Test
  void compactsSmallChunksAndSplitsHugeOnes() {
    for (int frame = 0; frame < 5000; frame++) {
      writer.write(List.of(Recordings.scalar("/small", frame)));
    }
    writer.write(
        List.of(
            Recordings.add("/long", rows(10_000, i -> at(i).with(Recordings.VALUE, 1.0))),
            Recordings.add("/heavy", rows(20, i -> at(i).with(BLOB, new byte[250_000])))));
    assertThat(view().chunks(EntityPath.parse("/small")))
        .extracting(ChunkHandle::rowCount)
        .containsExactly(4096, 904);
    assertThat(view().chunks(EntityPath.parse("/long")))
        .extracting(ChunkHandle::rowCount)
        .containsExactly(4096, 4096, 1808);
    assertThat(view().chunks(EntityPath.parse("/heavy")))
        .extracting(ChunkHandle::rowCount)
        .containsExactly(4, 4, 4, 4, 4);
  }

  @Test
  void overwrittenStaticDataIsFreed() {
    Message early = Recordings.add("/mesh", Row.builder().with(BLOB, new byte[1]).build());
    writer.write(
        List.of(
            Recordings.add(
                "/mesh",
                Row.builder()
                    .with(BLOB, new byte[1_000_000])
                    .with(Recordings.VALUE, 1.0)
                    .build())));
    assertThat(store.snapshot().bytes()).isGreaterThan(1_000_000);
    assertThat(writer.write(List.of(early))).isEqualTo(new CommitReport(0, 1, List.of(), 0));
    writer.write(List.of(Recordings.add("/mesh", Row.builder().with(BLOB, new byte[2]).build())));
    assertThat(store.snapshot().bytes()).isLessThan(10_000);
    assertThat(
            view().staticCell(EntityPath.parse("/mesh"), Recordings.VALUE.name()).cell().toList())
        .containsExactly(1.0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void followingTheCursorGivesEachRowOnce(int seed) {
    Random random = new Random(seed * 104_729L);
    RandomLog log = new RandomLog(random.nextLong(), 6000);
    log.rows.removeIf(logged -> logged.row().times().isEmpty());
    List<Chunk> received = new ArrayList<>();
    StoreFeed feed = store.follow(null);
    for (Message message : log.arrivals()) {
      writer.write(List.of(message));
      if (random.nextInt(100) == 0) {
        Recordings.additions(feed.next(2000)).forEach(add -> received.add(add.chunk()));
      }
    }
    while (feed.position() < store.snapshot().commit()) {
      Recordings.additions(feed.next(8000)).forEach(add -> received.add(add.chunk()));
    }
    assertThat(feed.skippedRows()).isZero();

    assertThat(received).allMatch(Chunk::isSortedByRowId);
    assertThat(Recordings.cells(received.stream())).isEqualTo(new Model(log.rows).cells());
  }

  @Test
  void aDropTakesEffectInItsPlace() {
    writer.write(
        List.of(
            Recordings.scalar("/a", 1),
            Recordings.scalar("/b", 1),
            new Message.DropStore(Recordings.STORE),
            Recordings.scalar("/c", 2)));
    assertThat(view().entities()).containsExactly(EntityPath.parse("/c"));
  }

  private record Shape(String name, int messages, IntFunction<Message.AddChunk> message) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Shape> shapes() {
    Random random = new Random(1);
    return Stream.of(
        new Shape("one-row chunks", 60_000, i -> Recordings.scalar("/plot/" + i % 7, i)),
        new Shape(
            "shuffled times",
            8000,
            i ->
                Recordings.add(
                    "/s", rows(16, unused -> at(random.nextInt()).with(Recordings.VALUE, 1.0)))),
        new Shape("many entities", 10_000, i -> Recordings.scalar("/robot/" + i, i)),
        new Shape(
            "static entities",
            10_000,
            i -> Recordings.add("/robot/" + i, Row.builder().with(Recordings.VALUE, 1.0).build())),
        new Shape(
            "a schema per message",
            4000,
            i ->
                Recordings.add(
                    "/s",
                    at(i)
                        .with(
                            ComponentSpec.of(
                                ComponentDescriptor.of("c" + i), DataType.of(TypeKind.INT64)),
                            1)
                        .build())),
        new Shape(
            "many recordings",
            2000,
            i ->
                new Message.AddChunk(
                    StoreId.recording("tests", "r" + i), Recordings.scalar("/a", i).chunk())),
        new Shape(
            "images",
            40,
            i -> Recordings.add("/camera", at(i).with(BLOB, new byte[200_000]).build())));
  }

  /** Guarantee 6. The data comes through a file, so that the test itself keeps none of it alive. */
  @ParameterizedTest
  @MethodSource("shapes")
  void theAccountMatchesTheHeapAndReturnsToZero(Shape shape) throws Exception {
    byte[] file =
        Recordings.write(IntStream.range(0, shape.messages).mapToObj(shape.message).toList());
    writer.close();
    try (Pipeline pipeline = Recordings.pipeline(store, new PartitionedStrategy(), 2, 1000)) {
      pipeline.ingest(Recordings.reader(Recordings.stream(file)), DamagePolicy.STOP);
      long counted = store.snapshot().bytes();
      long full = Heap.liveBytes();
      IngestSession session = pipeline.open(DamagePolicy.STOP);
      session.submit(
          MessageBatch.of(
              store.snapshot().stores().stream()
                  .map(view -> new Message.DropStore(view.id()))
                  .toList()));
      session.flush();
      long freed = full - Heap.liveBytes();

      assertThat(store.snapshot().bytes()).isZero();
      assertThat((double) counted / freed)
          .as("%d counted, %d freed", counted, freed)
          .isBetween(0.9, 1.1);
    } finally {
      java.lang.ref.Reference.reachabilityFence(file);
    }
  }

  @Test
  void dictionariesMergeAndSlicesTakeOnlyTheValuesThatTheyUse() throws Exception {
    StoreView loaded =
        Recordings.load(Files.readAllBytes(Recordings.fixture("arrow-types"))).stores().get(0);
    Chunk merged = loaded.chunks(EntityPath.parse("/types/changing_dictionary")).get(0).load();
    Column words = merged.cells(0).child(0);
    assertThat(Values.list(words, 0, words.length())).containsExactly("w0", "w1", "w2", "w3");

    Chunk large = loaded.chunks(EntityPath.parse("/types/large_dictionary")).get(0).load();
    assertThat(large.cells(0).child(0).child(0).length()).isEqualTo(2);
    assertThat(large.cell(0, 0).toList()).containsExactly("word 1999", "word 7");
  }
}

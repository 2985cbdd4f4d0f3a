package dev.millrace.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.fixtures.Heap;
import dev.millrace.fixtures.Recordings;
import dev.millrace.rrd.Rrds;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.nio.file.Files;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The memory that the store takes for data that was decoded from a file. */
class StoreFootprintTest {
  private static final ComponentSpec BLOB =
      ComponentSpec.of(ComponentDescriptor.of("blob"), DataType.of(TypeKind.BINARY));

  private final MemoryStore store = new MemoryStore();

  private static Row[] rows(int count, IntFunction<Row.Builder> row) {
    return IntStream.range(0, count).mapToObj(row).map(Row.Builder::build).toArray(Row[]::new);
  }

  private static Row.Builder at(long frame) {
    return Row.builder().at(Recordings.FRAME, frame);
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
    byte[] file = Rrds.write(IntStream.range(0, shape.messages).mapToObj(shape.message).toList());
    try (Pipeline pipeline = Pipelines.pipeline(store, new PartitionedStrategy(), 2, 1000)) {
      pipeline.ingest(Rrds.reader(Rrds.stream(file)), DamagePolicy.STOP);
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
    StoreView loaded = Rrds.load(Files.readAllBytes(Rrds.fixture("arrow-types"))).stores().get(0);
    Chunk merged = loaded.chunks(EntityPath.parse("/types/changing_dictionary")).get(0).load();
    Column words = merged.cells(0).child(0);
    assertThat(Values.list(words, 0, words.length())).containsExactly("w0", "w1", "w2", "w3");

    Chunk large = loaded.chunks(EntityPath.parse("/types/large_dictionary")).get(0).load();
    assertThat(large.cells(0).child(0).child(0).length()).isEqualTo(2);
    assertThat(large.cell(0, 0).toList()).containsExactly("word 1999", "word 7");
  }
}

package dev.millrace.itests;

import static dev.millrace.itests.Recordings.FRAME;
import static dev.millrace.itests.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.query.DataframeCursor;
import dev.millrace.query.DataframeQuery;
import dev.millrace.store.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the components of a transform or pinhole belong to the child frame that it names. */
class ChildFramesTest {
  private static final EntityPath CAMERA = EntityPath.parse("/cam");
  private static final ComponentSpec CHILD = Archetypes.TRANSFORM_3D.field("child_frame");
  private static final ComponentSpec TRANSLATION = Archetypes.TRANSFORM_3D.field("translation");
  private static final ComponentSpec LENS = Archetypes.PINHOLE.field("child_frame");
  private static final ComponentSpec RESOLUTION = Archetypes.PINHOLE.field("resolution");
  private static final ComponentSpec DISTANCE = Archetypes.PINHOLE.field("image_plane_distance");
  private static final ComponentSpec BOX = Archetypes.BOXES_3D.field("half_sizes");
  private static final ComponentSpec COORDINATE_FRAME =
      ComponentSpec.of(ComponentDescriptor.of("CoordinateFrame:frame"), DataType.of(TypeKind.UTF8));

  @TempDir Path folder;

  private static Row.Builder pose(String frame, int x) {
    return Row.builder().with(CHILD, frame).with(TRANSLATION, List.of(x, 0, 0));
  }

  private static Row.Builder lens(Row.Builder row, int width) {
    return row.with(LENS, "cam").with(RESOLUTION, List.of(width, 1));
  }

  private static Map<String, String> statics(ChunkSource source) {
    DataframeCursor row = DataframeQuery.ofStatic().run(source);
    assertThat(row.next()).isTrue();
    Map<String, String> cells = new TreeMap<>();
    for (int i = 0; i < row.columns().size(); i++) {
      if (row.cell(i) != null && row.cell(i).size() > 0) {
        cells.put(row.columns().get(i).name(), String.valueOf(row.cell(i)));
      }
    }
    return cells;
  }

  private static List<Message> export(ChunkSource source, ChunkLimits limits) {
    List<Message> messages = new ArrayList<>();
    Excerpt.copyAll(List.of(source), limits, messages::add);
    return messages;
  }

  @Test
  void loggingATransformOrPinholeAgainKeepsItsNeighbours() throws IOException {
    Row first =
        lens(pose("cam", 1), 640)
            .with(DISTANCE, 2)
            .with(BOX, List.of(1, 2, 3))
            .with(COORDINATE_FRAME, "cam")
            .build();
    List<Message> messages =
        Stream.of(first, pose("cam", 2).build(), lens(Row.builder(), 800).build())
            .<Message>map(row -> Recordings.add("/cam", row))
            .toList();
    StoreView store = Recordings.load(Recordings.write(messages)).store(STORE);
    assertThat(statics(store))
        .containsEntry("/cam:" + BOX.name(), "[[1.0, 2.0, 3.0]]")
        .containsEntry("/cam:" + COORDINATE_FRAME.name(), "[cam]")
        .containsEntry("/cam:" + DISTANCE.name(), "[2.0]")
        .containsEntry("/cam:" + TRANSLATION.name(), "[[2.0, 0.0, 0.0]]")
        .containsEntry("/cam:" + RESOLUTION.name(), "[[800.0, 1.0]]");
    assertThat(store.staticCell(CAMERA, BOX.name()).rowId()).isEqualTo(first.id());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void theStoreItsFeedAFileAndTheirExportsMatchTheModel(int seed) throws IOException {
    RandomLog log = new RandomLog(seed * 7919L, 300).withTransforms();
    List<String> expected = new Model(log.rows).cells();
    List<Message> arrivals = log.arrivals();
    MemoryStore memory = new MemoryStore();
    StoreWriter writer = memory.openWriter();
    List<String> fromEvents = new ArrayList<>();
    for (Message message : arrivals) {
      for (StoreEvent event : writer.write(List.of(message)).events()) {
        for (String cell : Recordings.cells(Stream.of(event.chunk()))) {
          assertThat(event.isAddition() ? fromEvents.add(cell) : fromEvents.remove(cell)).isTrue();
        }
      }
    }
    StoreView store = memory.snapshot().store(STORE);
    assertThat(Recordings.cells(store)).isEqualTo(expected);
    assertThat(fromEvents.stream().sorted()).containsExactlyElementsOf(expected);
    assertThat(Recordings.cells(memory.follow(null).next(Long.MAX_VALUE))).isEqualTo(expected);
    Path file = Files.write(folder.resolve("all.rrd"), Recordings.write(arrivals));
    try (ByteSource bytes = ByteSource.of(file)) {
      ChunkSource listed = Recordings.merged(bytes);
      assertThat(statics(listed)).isEqualTo(statics(store));
      for (ChunkSource source : List.of(store, listed)) {
        List<Message> exported = export(source, ChunkLimits.DEFAULT);
        assertThat(Recordings.cells(exported)).isEqualTo(expected);
        assertThat(Recordings.cells(Recordings.load(Recordings.write(exported)).store(STORE)))
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void collectionAndCutsKeepEachFrameOfATransformThatSharesItsChunkWithAPinhole() {
    MemoryStore memory = new MemoryStore();
    StoreWriter writer = memory.openWriter();
    Row[] rows =
        IntStream.range(0, 10)
            .mapToObj(
                time -> lens(pose(time == 3 ? "base" : "arm", time), 1).at(FRAME, time).build())
            .toArray(Row[]::new);
    writer.write(List.of(Recordings.add("/cam", rows)));
    List<Message> cut = new ArrayList<>();
    new Excerpt(new Selection(null, List.of(), "frame", "8", null), ChunkLimits.DEFAULT)
        .copy(memory.snapshot().stores(), cut::add);
    assertThat(Recordings.frames(Recordings.additions(cut).stream().map(Message.AddChunk::chunk)))
        .containsExactly(3L, 7L, 8L, 9L);
    Recordings.collectHistory(memory, writer);
    assertThat(Recordings.frames(Recordings.chunks(memory.snapshot().store(STORE))))
        .containsExactly(3L, 9L);
  }

  /** Rerun 0.31 keeps only the newest static chunk of a component. */
  @Test
  void allStaticTransformsOfAnEntityAreExportedInOneChunk() throws IOException {
    List<Message> messages =
        Stream.of(
                Row.builder().with(TRANSLATION, List.of(9, 9, 9)),
                pose("a", 1),
                lens(pose("b", 2), 1),
                pose("c", 3))
            .<Message>map(row -> Recordings.add("/cam", row.build()))
            .toList();
    StoreView store = Recordings.load(Recordings.write(messages)).store(STORE);
    assertThat(Recordings.additions(export(store, new ChunkLimits(2, 2, 1 << 20))))
        .extracting(add -> add.chunk().rowCount())
        .containsExactly(4);
  }
}

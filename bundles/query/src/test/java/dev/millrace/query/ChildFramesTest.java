package dev.millrace.query;

import static dev.millrace.fixtures.Recordings.FRAME;
import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.store.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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
  void loggingATransformOrPinholeAgainKeepsItsNeighbours() {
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
    StoreView store = Stores.of(messages);
    assertThat(statics(store))
        .containsEntry("/cam:" + BOX.name(), "[[1.0, 2.0, 3.0]]")
        .containsEntry("/cam:" + COORDINATE_FRAME.name(), "[cam]")
        .containsEntry("/cam:" + DISTANCE.name(), "[2.0]")
        .containsEntry("/cam:" + TRANSLATION.name(), "[[2.0, 0.0, 0.0]]")
        .containsEntry("/cam:" + RESOLUTION.name(), "[[800.0, 1.0]]");
    assertThat(store.staticCell(CAMERA, BOX.name()).rowId()).isEqualTo(first.id());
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
    new Excerpt(
            new Selection(RecordingChoice.ALL, List.of(), "frame", Span.between("8", null)),
            ChunkLimits.DEFAULT)
        .copy(memory.snapshot().stores(), cut::add);
    assertThat(Recordings.frames(Recordings.additions(cut).stream().map(Message.AddChunk::chunk)))
        .containsExactly(3L, 7L, 8L, 9L);
    Recordings.collectHistory(memory, writer);
    assertThat(Recordings.frames(Recordings.chunks(memory.snapshot().store(STORE))))
        .containsExactly(3L, 9L);
  }

  /** Rerun 0.31 keeps only the newest static chunk of a component. */
  @Test
  void allStaticTransformsOfAnEntityAreExportedInOneChunk() {
    List<Message> messages =
        Stream.of(
                Row.builder().with(TRANSLATION, List.of(9, 9, 9)),
                pose("a", 1),
                lens(pose("b", 2), 1),
                pose("c", 3))
            .<Message>map(row -> Recordings.add("/cam", row.build()))
            .toList();
    StoreView store = Stores.of(messages);
    assertThat(Recordings.additions(export(store, new ChunkLimits(2, 2, 1 << 20))))
        .extracting(add -> add.chunk().rowCount())
        .containsExactly(4);
  }

  @Test
  void aStaticTransformThatWasReplacedIsExportedLast() {
    StoreView store =
        Stores.of(
            List.of(
                Recordings.add(
                    "/tf", pose("a", 1).build(), pose("b", 2).build(), pose("c", 3).build()),
                Recordings.add("/tf", pose("a", 4).build())));
    Chunk chunk = Recordings.additions(export(store, ChunkLimits.DEFAULT)).get(0).chunk();
    assertThat(IntStream.range(0, chunk.rowCount()).mapToObj(row -> chunk.cell(0, row).get(0)))
        .containsExactly("b", "c", "a");
  }
}

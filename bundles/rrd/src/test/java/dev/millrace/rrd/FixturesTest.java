package dev.millrace.rrd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.fixtures.Recordings;
import dev.millrace.rrd.sorbet.ChunkDecoder;
import dev.millrace.rrd.sorbet.ChunkEncoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files that the real SDK wrote, without needing it here. */
class FixturesTest {
  @ParameterizedTest
  @MethodSource("dev.millrace.rrd.Rrds#fixtures")
  void everyCellSurvivesTheStoreAndTheWriter(Path file) throws IOException {
    byte[] original = Files.readAllBytes(file);
    Snapshot loaded = Rrds.load(original);
    Snapshot again = Rrds.load(Rrds.export(loaded.stores(), ChunkLimits.DEFAULT));
    assertThat(again.stores()).hasSameSizeAs(loaded.stores());
    for (StoreView store : loaded.stores()) {
      List<Chunk> temporal = new ArrayList<>();
      Rrds.reader(Rrds.stream(original))
          .forEach(
              message -> {
                if (message instanceof Message.AddChunk add
                    && add.store().equals(store.id())
                    && !add.chunk().isStatic()) {
                  temporal.add(add.chunk());
                }
              });
      StoreView copy = again.store(store.id());
      assertThat(Recordings.cells(copy)).isEqualTo(Recordings.cells(store));
      assertThat(Recordings.cells(Recordings.chunks(copy).filter(chunk -> !chunk.isStatic())))
          .isEqualTo(Recordings.cells(temporal.stream()));
      assertThat(copy.info()).isEqualTo(store.info());
      assertThat(copy.activation()).isEqualTo(store.activation());
    }
  }

  @Test
  void theArchetypesAreDescribedAsTheSdkLogsThem() throws IOException {
    Set<ComponentSpec> logged =
        Recordings.chunks(Rrds.load(Files.readAllBytes(Rrds.fixture("archetypes"))).stores().get(0))
            .flatMap(chunk -> chunk.schema().components().stream())
            .collect(Collectors.toSet());
    List<String> missing =
        Archetypes.all().stream()
            // The fixture lacks some of these. RerunSdkIT compares all, with the Python SDK itself.
            .filter(
                archetype ->
                    !archetype
                        .shortName()
                        .matches("DepthImage|Pinhole|Boxes2D|LineStrips2D|Tensor"))
            .flatMap(archetype -> archetype.fields().stream())
            .filter(field -> !logged.contains(field))
            .map(ComponentSpec::name)
            .toList();
    assertThat(missing).isEmpty();
  }

  @Test
  void aFooterOfRerunsOwnLeadsToTheSameCells() throws IOException {
    Path file = Rrds.fixture("archetypes");
    StoreView loaded = Rrds.load(Files.readAllBytes(file)).stores().get(0);
    try (ByteSource bytes = ByteSource.of(file)) {
      ChunkSource listed = RrdFile.stores(bytes).orElseThrow().get(0);
      assertThat(Recordings.cells(listed)).isEqualTo(Recordings.cells(loaded));
      assertThat(listed.info()).isEqualTo(loaded.info());
    }
  }

  @Test
  void aFooterThatListsChunksUnderTheWrongStoreIsNotUsedUntilRewritten(@TempDir Path folder)
      throws IOException {
    Path file = Rrds.fixture("blueprint-mid-stream");
    Snapshot loaded = Rrds.load(Files.readAllBytes(file));
    Path rewritten =
        Files.write(folder.resolve("out.rrd"), Rrds.export(loaded.stores(), ChunkLimits.DEFAULT));
    try (ByteSource wrong = ByteSource.of(file);
        ByteSource right = ByteSource.of(rewritten)) {
      assertThat(RrdFile.stores(wrong)).isEmpty();
      List<ChunkSource> stores = RrdFile.stores(right).orElseThrow();
      assertThat(stores).hasSize(2).first().matches(store -> store.activation().makeActive());
      stores.forEach(
          store ->
              assertThat(Recordings.cells(store))
                  .isEqualTo(Recordings.cells(loaded.store(store.id()))));
    }
  }

  @Test
  void oldChunksAreMigrated() throws IOException {
    StoreView store = Rrds.load(Files.readAllBytes(Rrds.fixture("migrations"))).stores().get(0);
    assertThat(store.id()).isEqualTo(StoreId.recording("fixtures", "migrations"));
    assertThat(
            Recordings.chunks(store)
                .flatMap(
                    chunk ->
                        chunk.schema().components().stream()
                            .map(
                                spec ->
                                    chunk.entity()
                                        + " "
                                        + spec.name()
                                        + " "
                                        + String.valueOf(spec.descriptor().componentType())
                                            .replace("rerun.components.", ""))))
        .containsExactlyInAnyOrder(
            "/plot Scalars:scalars Scalar",
            "/plot SeriesLines:widths StrokeWidth",
            "/plot SeriesLines:visible_series Visible",
            "/plot SeriesPoints:marker_sizes MarkerSize",
            "/__properties RecordingInfo:name Name",
            "/custom bare null",
            "/custom field_only my.Type",
            "/custom my.OtherType my.OtherType",
            "/robot TransformAxes3D:axis_length AxisLength",
            "/robot InstancePoses3D:translations Translation3D",
            "/robot CoordinateFrame:frame TransformFrameId",
            "/series SeriesLines:visible_series Visible");
  }

  /** Parsing a schema costs several times what the rest of a small message does. */
  @Test
  void theDecoderRecognisesTheSchemasOfOurOwnMessages() {
    ChunkEncoder encoder = new ChunkEncoder();
    ChunkDecoder decoder = new ChunkDecoder();
    List<Chunk> decoded =
        Stream.of("/a", "/another/entity")
            .map(entity -> encoder.encode(Recordings.scalar(entity, 1).chunk()).toBytes())
            .map(stream -> decoder.decode(stream, 0, stream.length, true))
            .toList();
    assertThat(decoded.get(1).entity()).hasToString("/another/entity");
    assertThat(decoded.get(1).schema()).isSameAs(decoded.get(0).schema());
  }
}

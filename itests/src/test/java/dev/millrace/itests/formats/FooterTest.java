package dev.millrace.itests.formats;

import static dev.millrace.fixtures.Recordings.FRAME;
import static dev.millrace.fixtures.Recordings.STORE;
import static dev.millrace.fixtures.Recordings.VALUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.table.QueryResult;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.fixtures.Heap;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.internal.rrd.RrdVerifier;
import dev.millrace.query.DataframeQuery;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.RrdWriter;
import dev.millrace.rrd.Rrds;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.Lz4Block;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.rrd.wire.ProtoReader;
import dev.millrace.sdk.Components;
import dev.millrace.sdk.Recording;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The footers that Millrace writes. */
public class FooterTest {
  @TempDir Path folder;

  /** Which of the two flags each column has in the schema of a file's first manifest. */
  private static Map<String, List<String>> flags(byte[] file) {
    Framing.Trailer trailer = Framing.Trailer.read(file, file.length - Framing.TRAILER_BYTES);
    ProtoReader footer = new ProtoReader(file, (int) trailer.offset(), (int) trailer.length());
    footer.next();
    ProtoReader manifest = footer.message();
    manifest.next();
    manifest.next();
    byte[] schema = manifest.unwrapped().copy();
    return new IpcReader(schema, 0, schema.length, true)
        .readSchema().fields().stream()
            .collect(
                Collectors.toMap(
                    Field::name,
                    field ->
                        Stream.of("rerun:is_tombstone", "rerun:is_semantically_empty")
                            .filter(key -> "true".equals(field.metadata().get(key)))
                            .toList()));
  }

  @Test
  void clearsAndColumnsWithoutValuesAreFlaggedAsRerunFlagsThem() throws IOException {
    byte[] reruns = Files.readAllBytes(Rrds.fixture("clears"));
    assertThat(flags(Rrds.export(Rrds.load(reruns).stores(), ChunkLimits.DEFAULT)))
        .isEqualTo(flags(reruns))
        .containsValue(List.of("rerun:is_tombstone"));

    Row empty = Row.builder().at(FRAME, 0).with(VALUE).build();
    List<Message> messages =
        List.of(
            Recordings.add("/never", empty),
            Recordings.add("/later", empty),
            Recordings.scalar("/later", 1),
            Recordings.scalar("/earlier", 1),
            Recordings.add("/earlier", Row.builder().with(VALUE).build()));
    assertThat(flags(Rrds.write(messages)))
        .containsEntry("/never:Scalars:scalars", List.of("rerun:is_semantically_empty"))
        .containsEntry("/later:Scalars:scalars", List.of())
        .containsEntry("/earlier:Scalars:scalars", List.of());
  }

  /** Logs one-row chunks of so many components that the footer unpacks to about 100 MB. */
  public static void logLongRecording(Path file) {
    try (Recording recording = Recording.builder("long").save(file).flushRows(1).open()) {
      for (int frame = 0; frame < 20_000; frame++) {
        recording.setSequence("frame", frame);
        recording.log("part/" + frame % 100, Components.of("value" + frame % 100, (double) frame));
      }
    }
  }

  @Test
  void aLongRecordingOfTheSdkIsOneStreamWhoseFooterListsEveryChunk() throws IOException {
    Path file = folder.resolve("long.rrd");
    logLongRecording(file);
    try (ByteSource bytes = ByteSource.of(file)) {
      RrdVerifier.Summary summary = RrdVerifier.verify(bytes, true, problem -> {});
      assertThat(summary.footers()).isOne();
      assertThat(summary.problems()).isZero();
      ChunkSource store = RrdFile.stores(bytes).orElseThrow().get(0);
      assertThat(Recordings.frames(Recordings.chunks(store)))
          .isEqualTo(Recordings.range(0, 20_000));
      for (EntityPath entity : store.entities()) {
        for (ChunkHandle handle : store.chunks(entity)) {
          Chunk chunk = handle.load();
          assertThat(handle.schema()).isEqualTo(chunk.schema());
          assertThat(handle.range("frame"))
              .isEqualTo(chunk.isStatic() ? null : chunk.times("frame").range());
        }
      }
    }
  }

  @Test
  void aFooterTooLargeForAMessageIsLeftOutOfACompleteStream() throws IOException {
    Row.Builder wide = Row.builder().at(FRAME, 0);
    for (int i = 0; i < 5000; i++) {
      wide.with(new ComponentSpec(ComponentDescriptor.of("c" + i), VALUE.type()), 1.0);
    }
    List<Message> messages = new ArrayList<>(List.of(Recordings.add("/wide", wide.build())));
    LongStream.range(0, 7000).forEach(frame -> messages.add(Recordings.scalar("/x", frame)));
    Path file = Files.write(folder.resolve("unlisted.rrd"), Rrds.write(messages));
    try (ByteSource bytes = ByteSource.of(file)) {
      assertThat(RrdFile.stores(bytes)).isEmpty();
      RrdVerifier.Summary summary = RrdVerifier.verify(bytes, true, problem -> {});
      assertThat(summary.problems()).isZero();
      assertThat(summary.rows()).isEqualTo(7001);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void aBlockThatIsCompressedInPiecesUnpacksAsOne(int seed) {
    Random random = new Random(seed);
    Lz4Block block = new Lz4Block(1L << (3 * seed));
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    for (int i = 0; i < 10 * seed; i++) {
      byte[] bytes = new byte[random.nextInt(1 << random.nextInt(19))];
      if (random.nextBoolean()) {
        random.nextBytes(bytes);
        block.write(bytes);
      } else {
        block.writeZeros(bytes.length);
      }
      expected.writeBytes(bytes);
    }
    byte[] part = Recordings.concat(Payload.toPart(block).toArray(byte[][]::new));
    Payload payload = Payload.readPart(new ProtoReader(part, 0, part.length));
    assertThat(payload.unpack(new byte[payload.streamBytes()])).isEqualTo(expected.toByteArray());
  }

  @Test
  void aQueryFindsTheTypesThatAFooterOfRerunsDoesNotList() throws IOException {
    try (ByteSource bytes = ByteSource.of(Rrds.fixture("two-types"))) {
      ChunkSource listed = RrdFile.stores(bytes).orElseThrow().get(0);
      QueryResult result =
          DataframeQuery.on("frame").contents(EntityFilter.parse("/x")).table(listed);
      assertThat(result.schema().fields())
          .extracting(Field::name)
          .containsExactly("frame", "log_tick", "log_time", "/x:value", "/x:value_2");
      assertThat(result.next())
          .extracting(column -> column.length() - column.nullCount())
          .containsExactly(2, 2, 2, 1, 1);
      assertThatThrownBy(() -> DataframeQuery.on("frame").withEmptyColumns().table(listed).next())
          .hasMessageContainingAll("'/x:value'", "millrace optimize");
    }
  }

  @Test
  void aWriterHoldsFarLessThanItsFooterUnpacksTo() throws IOException {
    Path file = folder.resolve("large.rrd");
    Random random = new Random(1);
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      long before = Heap.liveBytes();
      RrdWriter writer = new RrdWriter(out);
      for (int i = 0; i < 40_000; i++) {
        Row.Builder row =
            Row.builder()
                .with(new ComponentSpec(ComponentDescriptor.of("c" + i % 20), VALUE.type()), 1.0);
        for (String timeline : List.of("t6", "t7")) {
          row.at(Timeline.sequence(timeline), random.nextLong() >> 1);
        }
        writer.write(Recordings.add("/x", row.build()));
      }
      assertThat(writer.footerBytes()).isGreaterThan(32 << 20);
      assertThat(Heap.liveBytes() - before).isLessThan(10 << 20);
      writer.finish();
    }
    try (ByteSource bytes = ByteSource.of(file)) {
      assertThat(RrdVerifier.verify(bytes, true, problem -> {}).problems()).isZero();
      ChunkSource store = RrdFile.stores(bytes).orElseThrow().get(0);
      assertThat(store.id()).isEqualTo(STORE);
      assertThat(store.chunks(EntityPath.parse("/x")))
          .hasSize(40_000)
          .allMatch(chunk -> chunk.range("t7").equals(chunk.load().times("t7").range()));
    }
  }
}

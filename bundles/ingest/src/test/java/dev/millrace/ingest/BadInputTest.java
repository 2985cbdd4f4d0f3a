package dev.millrace.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ipc.IpcWriter;
import dev.millrace.internal.rrd.RrdVerifier;
import dev.millrace.rrd.RrdReader;
import dev.millrace.rrd.Rrds;
import dev.millrace.rrd.sorbet.ChunkDecoder;
import dev.millrace.rrd.sorbet.ChunkEncoder;
import dev.millrace.rrd.sorbet.SorbetFields;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.store.MemoryStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the bytes, the outcome is data or an error that names the place. */
@Timeout(120)
class BadInputTest {
  private static final int CHUNKS = 6;

  /** What reading an input to its end gave. */
  private static final class Outcome implements MessageBatch.Sink {
    final List<Long> frames = new ArrayList<>();
    final List<InputException> damage = new ArrayList<>();
    final List<InputException> warnings = new ArrayList<>();

    Outcome(byte[] bytes) {
      new RrdReader(Rrds.stream(bytes), warnings::add).drainTo(this);
    }

    @Override
    public void accept(Message message) {
      if (message instanceof Message.AddChunk add
          && !add.chunk().isStatic()
          && add.chunk().rowCount() > 0) {
        frames.add(add.chunk().times(0).at(0));
      }
    }

    @Override
    public void refuse(InputException problem) {
      damage.add(problem);
    }
  }

  private static byte[] file;

  /** Where each message begins: the store info, the chunks, and the footer. */
  private static List<Integer> starts;

  @BeforeAll
  static void writeFile() throws IOException {
    file =
        Rrds.write(
            IntStream.range(0, CHUNKS).mapToObj(frame -> Recordings.scalar("/x", frame)).toList());
    starts = new ArrayList<>();
    for (int at = 12; starts.size() < CHUNKS + 2; at += 16 + Bytes.getInt(file, at + 8)) {
      starts.add(at);
    }
  }

  private static long problems(byte[] bytes) {
    return RrdVerifier.verify(Rrds.stream(bytes), true, problem -> {}).problems();
  }

  @Test
  void aFileCutAnywhereGivesItsCompleteMessagesAndOneWarning() {
    assertThat(problems(file)).isZero();
    for (int size = 12;
        size < file.length;
        size += size > starts.get(CHUNKS + 1) + 40 && size < file.length - 100 ? 50 : 1) {
      byte[] cut = Arrays.copyOf(file, size);
      List<Integer> reached = starts.stream().filter(start -> start <= cut.length).toList();
      Outcome outcome = new Outcome(cut);
      assertThat(outcome.frames).as("size %d", size).hasSize(Math.max(0, reached.size() - 2));
      assertThat(outcome.damage).as("size %d", size).isEmpty();
      assertThat(outcome.warnings)
          .singleElement()
          .satisfies(
              warning ->
                  assertThat(warning)
                      .hasMessageStartingWith(
                          "input: at byte " + reached.get(reached.size() - 1) + ": truncated"));
      assertThat(size % 16 != 0 || problems(cut) == 1).isTrue();
    }
  }

  @Test
  void damageToOneMessageLosesNoOther() {
    for (int at = starts.get(3); at < starts.get(4); at++) {
      for (int flip : new int[] {0x01, 0x02, 0x80}) {
        byte[] damaged = file.clone();
        damaged[at] ^= (byte) flip;
        Outcome outcome = new Outcome(damaged);
        assertThat(outcome.frames).as("byte %d", at).containsSubsequence(0L, 1L, 3L, 4L, 5L);
        assertThat(outcome.damage)
            .as("byte %d", at)
            .hasSizeLessThan(2)
            .allSatisfy(
                problem -> {
                  // A length that is two short leaves the message whole but for its last flag.
                  assertThat(problem.offset()).isIn((long) starts.get(3), starts.get(4) - 2L);
                  assertThat(problem.offset() + problem.lostBytes())
                      .isEqualTo((long) starts.get(4));
                });
        if (at < starts.get(3) + 16) {
          assertThat(outcome.damage).as("byte %d of the prefix", at).hasSize(1);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("dev.millrace.ingest.Pipelines#strategies")
  void stoppingKeepsAllBeforeTheDamageAndSkippingCountsIt(IngestStrategy strategy)
      throws Exception {
    byte[] damaged = file.clone();
    Arrays.fill(damaged, starts.get(3) + 60, starts.get(3) + 200, (byte) -1);
    MemoryStore store = new MemoryStore();
    try (Pipeline pipeline = Pipelines.pipeline(store, strategy, 2, 8)) {
      assertThatThrownBy(
              () -> pipeline.ingest(Rrds.reader(Rrds.stream(damaged)), DamagePolicy.STOP))
          .hasMessageStartingWith("input: at byte " + starts.get(3) + ": damaged message");
      assertThat(Recordings.cells(store.snapshot().store(Recordings.STORE))).hasSize(2);
      List<InputException> heard = new ArrayList<>();
      IngestStats stats =
          pipeline.ingest(Rrds.reader(Rrds.stream(damaged)), DamagePolicy.skip(heard::add));
      assertThat(heard).hasSize(1);
      assertThat(stats.refusedBytes()).isEqualTo(starts.get(4) - starts.get(3));
      assertThat(Recordings.cells(store.snapshot().store(Recordings.STORE))).hasSize(CHUNKS - 1);
    }
  }

  @Test
  void readsOnAfterACutOffStreamAndWarnsOfStrayBytes() {
    Outcome joined = new Outcome(Recordings.concat(Arrays.copyOf(file, starts.get(3) + 100), file));
    assertThat(joined.frames).containsExactly(0L, 1L, 0L, 1L, 2L, 3L, 4L, 5L);
    assertThat(joined.damage).hasSize(1);
    assertThat(problems(Recordings.concat(file, file))).isZero();
    Outcome stray = new Outcome(Recordings.concat(file, "\r\n".getBytes(UTF_8)));
    assertThat(stray.damage).isEmpty();
    assertThat(stray.warnings).singleElement().asString().contains("2 stray bytes");
  }

  @Test
  void zerosAreNoEndOfTheStream() {
    byte[] hole = file.clone();
    Arrays.fill(hole, starts.get(2), starts.get(4), (byte) 0);
    Outcome outcome = new Outcome(hole);
    assertThat(outcome.frames).containsExactly(0L, 3L, 4L, 5L);
    assertThat(outcome.damage)
        .extracting(InputException::lostBytes)
        .containsExactly((long) starts.get(4) - starts.get(2));
    for (int zeros : new int[] {16, 4096}) {
      byte[] crashed = Recordings.concat(Arrays.copyOf(file, starts.get(2)), new byte[zeros]);
      assertThat(new Outcome(crashed).warnings)
          .singleElement()
          .asString()
          .contains("at byte " + starts.get(2) + ": truncated");
      assertThat(problems(crashed)).isOne();
    }
  }

  @Test
  void verifyChecksTheFooter() {
    byte[] damaged = file.clone();
    damaged[file.length - 100] ^= 1;
    assertThat(problems(damaged)).isOne();
    byte[] shortened =
        Recordings.concat(
            Arrays.copyOf(file, starts.get(2)),
            Arrays.copyOfRange(file, starts.get(3), file.length));
    assertThat(problems(shortened)).isOne();
  }

  static Stream<Arguments> strangers() {
    return Stream.of(
        Arguments.of("", "empty"),
        Arguments.of(
            "version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS pointer"),
        Arguments.of("RRD\0" + "0003\0 and the rest of a database", "RRDtool"),
        Arguments.of(
            "RRF2\0\26\1\0\1\2\0\0", "Rerun 0.22.1, and the oldest supported version is 0.23"),
        Arguments.of("RRF0\0\5\0\0\1\1\0\0", "oldest supported version is 0.23"),
        Arguments.of("RRF2\0", "truncated at byte 5"),
        Arguments.of("time,value\n1,2\n", "not a Rerun recording"));
  }

  @ParameterizedTest
  @MethodSource("strangers")
  void namesOtherFilesForWhatTheyAre(String content, String expected) {
    assertThatThrownBy(() -> new Outcome(content.getBytes(ISO_8859_1)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(expected);
  }

  private static Chunk decode(byte[] stream) {
    return new ChunkDecoder().decode(stream, 0, stream.length, false);
  }

  @Test
  void refusesWhatIsBeyondTheLimits() {
    byte[] huge = file.clone();
    Bytes.putLong(huge, starts.get(1) + 8, 1L << 40);
    assertThat(new Outcome(huge).damage)
        .singleElement()
        .asString()
        .contains("above the limit of 1073741824");
    assertThatThrownBy(() -> new Payload(2, 1 << 30, new byte[100], 0, 100))
        .hasMessageContaining("cannot hold");

    DataType deep = DataType.of(TypeKind.INT8);
    for (int i = 0; i < Limits.NESTING; i++) {
      deep = DataType.listOf(deep);
    }
    Map<String, String> metadata =
        Map.of("rerun:id", ChunkId.next().toString(), "rerun:entity_path", "/x");
    for (List<Field> fields :
        List.of(
            List.of(new Field("deep", deep, true)),
            Collections.nCopies(
                Limits.COLUMNS + 1, new Field("c", DataType.of(TypeKind.INT8), true)))) {
      byte[] stream =
          IpcWriter.write(
              fields,
              metadata,
              fields.stream().map(field -> new ColumnBuilder(field.type()).build()).toList());
      assertThatThrownBy(() -> decode(stream)).isInstanceOf(LimitExceededException.class);
    }
  }

  @Test
  void checksSortednessInsteadOfBelievingTheFlag() {
    Row[] rows = {
      Row.builder().id(new RowId(1, 2)).at(Recordings.FRAME, 9).with(Recordings.VALUE, 1.0).build(),
      Row.builder().id(new RowId(1, 1)).at(Recordings.FRAME, 3).with(Recordings.VALUE, 2.0).build()
    };
    Chunk chunk = Recordings.add("/x", rows).chunk();
    List<Field> lying =
        Stream.of(SorbetFields.ROW_ID, Recordings.FRAME.toField(), Recordings.VALUE.toField())
            .map(field -> SorbetFields.with(field, MetadataKeys.IS_SORTED, "true"))
            .toList();
    Chunk read =
        decode(
            IpcWriter.write(
                lying,
                Map.of(
                    "rerun:id",
                    chunk.id().toString(),
                    "rerun:entity_path",
                    "/x",
                    "sorbet:version",
                    "0.1.3"),
                List.of(chunk.rowIds(), chunk.times(0).values(), chunk.cells(0))));
    assertThat(read.isSortedByRowId()).isFalse();
    assertThat(read.times(0).isSorted()).isFalse();
  }

  /** What gets past the decoder must be safe to read, to copy and to write again. */
  @ParameterizedTest
  @ValueSource(strings = {"arrow-types", "arrow-view-types", "tensors"})
  void damagedArrowOfEveryTypeIsRefusedOrHarmless(String fixture) throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (Chunk chunk :
        Recordings.chunks(Rrds.load(Files.readAllBytes(Rrds.fixture(fixture))).stores().get(0))
            .toList()) {
      byte[] sound = new ChunkEncoder().encode(chunk).toBytes();
      ChunkDecoder decoder = new ChunkDecoder();
      for (int i = 0; i < 400; i++) {
        byte[] damaged = sound.clone();
        int from = i % 4 == 0 ? 0 : 8 + Bytes.getInt(sound, 4);
        damaged[from + random.nextInt(sound.length - from)] +=
            (byte) (random.nextBoolean() ? random.nextInt(3) - 1 : random.nextInt());
        Chunk read;
        try {
          read = decoder.decode(damaged, 0, damaged.length, true);
        } catch (MillraceException expected) {
          refused++;
          continue;
        }
        Chunk copy =
            decode(new ChunkEncoder().encode(Chunks.slice(read, 0, read.rowCount())).toBytes());
        assertThat(Recordings.cells(Stream.of(copy))).isEqualTo(Recordings.cells(Stream.of(read)));
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  @Test
  void countsOffsetsBeyondFourGigabytes() throws IOException {
    byte[] noise = new byte[1 << 20];
    new Random(1).nextBytes(noise);
    ComponentSpec blob =
        ComponentSpec.of(ComponentDescriptor.of("blob"), DataType.of(TypeKind.BINARY));
    byte[] one =
        Rrds.write(
            List.of(
                Recordings.add(
                    "/x", Row.builder().at(Recordings.FRAME, 7).with(blob, noise).build())));
    int copies = 4200;
    List<InputStream> parts =
        new ArrayList<>(
            Stream.generate(() -> new ByteArrayInputStream(one)).limit(copies).toList());
    parts.add(new ByteArrayInputStream(one, 0, 20));
    List<InputException> warnings = new ArrayList<>();
    AtomicInteger chunks = new AtomicInteger();
    new RrdReader(
            ByteSource.of("input", new java.io.SequenceInputStream(Collections.enumeration(parts))),
            warnings::add)
        .forEach(message -> chunks.addAndGet(message instanceof Message.AddChunk ? 1 : 0));
    assertThat(chunks).hasValue(copies);
    assertThat(warnings)
        .extracting(InputException::offset)
        .containsExactly((long) copies * one.length + 12);
  }
}

package dev.millrace.journal;

import static dev.millrace.fixtures.Recordings.FRAME;
import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.ingest.Pipeline;
import dev.millrace.ingest.Pipelines;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.internal.read.Shelf;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.Rrds;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.inline.InlineStrategy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Cuts and collection keep a video's samples back to a keyframe, whatever its codec. */
class VideoTest {
  private static final ComponentDescriptor SAMPLE = ComponentDescriptor.of("VideoStream:sample");
  private static final ComponentSpec IS_KEYFRAME =
      ComponentSpec.of(
          ComponentDescriptor.of("VideoStream:is_keyframe"), DataType.of(TypeKind.BOOL));
  private static final Timeline LOG_TIME = Timeline.timestamp("log_time");
  private static final Cell OPAQUE = Recordings.blob(new byte[] {-1, -1, -1, -1, -1, -1});

  /** Where the chunks with {@code is_keyframe} lie among those with samples. */
  enum Markers {
    BEFORE_EACH_SAMPLE,
    AFTER_EACH_SAMPLE,
    AT_THE_START,
    AT_THE_END
  }

  @TempDir Path folder;

  private static Message sample(long frame, Cell bytes) {
    return Recordings.add(
        "/video",
        Row.builder().at(FRAME, frame).at(LOG_TIME, 10 * frame).with(SAMPLE, bytes).build());
  }

  private static Row.Builder marker(long frame) {
    return Row.builder().at(FRAME, frame).with(IS_KEYFRAME, frame % 30 == 0);
  }

  /** Ninety-seven samples, of which every thirtieth is a keyframe. */
  private static List<Message> video(Markers markers, Cell bytes) {
    List<Message> messages = new ArrayList<>();
    for (int frame = 0; frame < 97; frame++) {
      if (markers == Markers.BEFORE_EACH_SAMPLE) {
        messages.add(Recordings.add("/video", marker(frame).at(LOG_TIME, 10L * frame - 1).build()));
      }
      messages.add(sample(frame, bytes));
      if (markers == Markers.AFTER_EACH_SAMPLE && frame % 30 == 0) {
        messages.add(Recordings.add("/video", marker(frame).at(LOG_TIME, 10L * frame + 1).build()));
      }
    }
    if (markers == Markers.AT_THE_START || markers == Markers.AT_THE_END) {
      messages.add(
          markers == Markers.AT_THE_START ? 0 : messages.size(),
          Recordings.add(
              "/video",
              LongStream.of(0, 30, 60, 90).mapToObj(at -> marker(at).build()).toArray(Row[]::new)));
    }
    return messages;
  }

  private static List<Long> samples(Stream<Chunk> chunks) {
    return Recordings.frames(
        chunks.filter(chunk -> chunk.schema().componentIndex(SAMPLE.component()) >= 0));
  }

  private static List<Long> collected(List<Message> messages) {
    MemoryStore store = new MemoryStore();
    StoreWriter writer = store.openWriter();
    for (Message message : messages) {
      writer.write(List.of(message));
      Recordings.collectHistory(store, writer);
    }
    return samples(Recordings.chunks(store.snapshot().store(STORE)));
  }

  private List<Message> cut(List<Message> messages, String timeline, String from)
      throws IOException {
    Path file = Files.write(folder.resolve("video.rrd"), Rrds.write(messages));
    List<Message> cut = new ArrayList<>();
    try (ByteSource bytes = ByteSource.of(file)) {
      new Excerpt(
              new Selection(RecordingChoice.ALL, List.of(), timeline, Span.between(from, null)),
              ChunkLimits.DEFAULT)
          .copy(RrdFile.stores(bytes).orElseThrow(), cut::add);
    }
    return cut;
  }

  private static List<Long> samples(List<Message> messages) {
    return samples(Recordings.additions(messages).stream().map(Message.AddChunk::chunk));
  }

  @ParameterizedTest
  @EnumSource
  void collectionKeepsTheSamplesFromTheLastMarkedOne(Markers markers) {
    assertThat(collected(video(markers, OPAQUE))).isEqualTo(Recordings.range(90, 97));
  }

  @ParameterizedTest
  @EnumSource
  void aCutOnAnyTimelineBeginsAtAMarkedSample(Markers markers) throws IOException {
    List<Message> video = video(markers, OPAQUE);
    List<Message> cut = cut(video, "frame", "45");
    assertThat(samples(cut)).isEqualTo(Recordings.range(30, 97));
    assertThat(samples(cut(cut, "frame", "75"))).isEqualTo(Recordings.range(60, 97));
    assertThat(samples(cut(video, "log_time", "1970-01-01T00:00:00.000000455Z")))
        .isEqualTo(Recordings.range(30, 97));
  }

  @ParameterizedTest
  @EnumSource
  void aCheckpointOfTheJournalKeepsThemTooAndAStaticTransformsNeighbour(Markers markers)
      throws Exception {
    ComponentSpec box = Archetypes.BOXES_3D.field("half_sizes");
    Supplier<Row.Builder> pose =
        () -> Row.builder().with(Archetypes.TRANSFORM_3D.field("child_frame"), "cam");
    List<Message> messages = new ArrayList<>(video(markers, OPAQUE));
    messages.add(0, Recordings.add("/cam", pose.get().with(box, List.of(1, 2, 3)).build()));
    messages.add(Recordings.add("/cam", pose.get().build()));
    for (int frame = 0; frame < 100; frame++) {
      messages.add(
          Recordings.add(
              "/later",
              Row.builder()
                  .at(FRAME, frame)
                  .with(Recordings.BLOB.descriptor(), Recordings.noise(30_000 + frame))
                  .build()));
    }
    DiskJournal journal =
        DiskJournal.open(
            new JournalSettings(
                folder,
                1_500_000,
                JournalSettings.WhenFull.DROP_OLDEST,
                40_000,
                new MemoryBudget(1 << 30)),
            new WatchedDisk(),
            line -> {});
    try (Pipeline pipeline = Pipelines.pipeline(new MemoryStore(), new InlineStrategy(), 1, 10)) {
      journal.restore(pipeline);
      IngestSession session = pipeline.open(DamagePolicy.STOP);
      for (int from = 0; from < messages.size(); from += 5) {
        session.submit(
            MessageBatch.of(messages.subList(from, Math.min(from + 5, messages.size()))));
        session.flush();
        journal.sync(Set.of());
      }
      Await.until(() -> journal.stats().bytes() < 1_500_000);
    } finally {
      journal.close(Duration.ofSeconds(30));
    }
    try (Shelf directory = Journaled.shelf(folder)) {
      ChunkSource kept = Journaled.recordingsOf(directory).open(STORE);
      assertThat(samples(Recordings.chunks(kept))).isEqualTo(Recordings.range(90, 97));
      assertThat(kept.staticCell(EntityPath.parse("/cam"), box.name())).isNotNull();
    }
  }

  @Test
  void aMarkedKeyframeIsReachedHoweverManyBytesBackItIs() throws IOException {
    Cell megabyte = Recordings.blob(HexFormat.of().parseHex("ff".repeat(1 << 20)));
    List<Message> video = new ArrayList<>(List.of(Recordings.add("/video", marker(0).build())));
    LongStream.range(0, 45).forEach(frame -> video.add(sample(frame, megabyte)));
    assertThat(samples(cut(video, "frame", "44"))).isEqualTo(Recordings.range(0, 45));
    assertThat(collected(video)).isEqualTo(Recordings.range(0, 45));

    // Without any sign of a keyframe, the newest 32 MiB stay.
    assertThat(collected(video.subList(1, 46)))
        .containsAll(Recordings.range(14, 45))
        .hasSizeLessThan(36);
  }

  @ParameterizedTest
  @CsvSource({
    "VP8, 5042009d012a8002e001, 31020000102000",
    "VP9, 824983420027f01df6, 86004092f001",
    "VP9 profile 3, b124c1a10000, b3004092f001"
  })
  void keyframesOfVp8AndVp9AreAlsoKnownByTheirBytes(String codec, String keyframe, String other) {
    List<Message> video =
        LongStream.range(0, 97)
            .mapToObj(
                at ->
                    sample(
                        at,
                        Recordings.blob(HexFormat.of().parseHex(at % 30 == 0 ? keyframe : other))))
            .toList();
    assertThat(collected(video)).as(codec).isEqualTo(Recordings.range(90, 97));
  }
}

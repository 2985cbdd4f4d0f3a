package dev.millrace.internal.inputs;

import static dev.millrace.fixtures.Recordings.BLOB;
import static dev.millrace.fixtures.Recordings.FRAME;
import static dev.millrace.fixtures.Recordings.blob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Fleet;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.QueryRequest.Flag;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.query.Chooser;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.query.Tags;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.store.MemoryStore;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Choosing recordings, tagging them, and making one table of them. */
class SeveralRunsTest {
  private static final String SCALARS = "Scalars:scalars";

  private final Fleet fleet =
      new Fleet()
          .run("a", "2025-06-01T10:00:00Z")
          .fixed("/__properties/robot", "name", "r1")
          .fixed("/__properties/robot", "mass", 12L)
          .log("/temp", 10, SCALARS, 1.5)
          .log("/temp", 20, SCALARS, 2.5)
          .run("b*", "2025-06-03T10:00:00Z")
          .fixed("/__properties/robot", "name", "r2")
          .log("/temp", 100, SCALARS, 3.5f)
          .log("/fan", 101, "on", true)
          .run("b2", "2025-06-02T10:00:00Z")
          .fixed("/__properties/robot", "name", "r2")
          .fixed("/__properties", "RecordingInfo:name", "Night");

  private Recordings recordings() {
    Iterator<Message> rest = fleet.messages().iterator();
    return new MergedRecordings(
        List.of(
            Shelf.of(
                MemoryStore.load(
                        most -> rest.hasNext() ? MessageBatch.of(List.of(rest.next())) : null)
                    .stores(),
                Holding.Repeats.NONE)),
        ReadingMemory.about(64 << 20));
  }

  private List<String> chosen(String name, String property, String since, String until) {
    return Chooser.list(
            new RecordingChoice(
                Stream.ofNullable(name).toList(),
                property == null ? List.of() : List.of(property.split(" ")),
                since,
                until),
            recordings())
        .stream()
        .map(one -> one.id().recordingId())
        .toList();
  }

  private List<String> query(
      String name, Span span, String maxAge, String notNull, String select, Flag... flags) {
    Recordings recordings = recordings();
    return Fleet.lines(
        Requests.run(
            new QueryRequest(
                RecordingChoice.named(name),
                null,
                "frame",
                List.of(),
                span,
                List.of(),
                maxAge,
                notNull,
                select == null ? List.of() : List.of(select.split(",")),
                Set.of(flags)),
            recordings,
            recordings::open,
            UnaryOperator.identity()));
  }

  @Test
  void recordingsAreChosenByNamePropertyAndStart() {
    assertThat(chosen(null, null, null, null)).containsExactly("b*", "b2", "a");
    assertThat(chosen("b*", null, null, null)).containsExactly("b*");
    assertThat(chosen("fl*/b*", null, null, null)).containsExactly("b*", "b2");
    assertThat(chosen(null, "robot.name=r2", null, "2025-06-02T12:00")).containsExactly("b2");
    assertThat(chosen(null, "robot.name=r1 robot.name=r2 robot.mass=12.0", null, null))
        .containsExactly("a");
    assertThat(chosen(null, "name=Night", null, null)).containsExactly("b2");
    assertThat(chosen(null, null, "2025-06-02", null)).containsExactly("b*", "b2");
    assertThat(chosen(null, null, "7d", null)).isEmpty();
    assertThatThrownBy(() -> chosen(null, null, "7", null)).hasMessageContaining("an age such as");
    assertThatThrownBy(() -> chosen("c", null, null, null))
        .hasMessageContaining("unknown recording 'c'");
  }

  @Test
  void tagsWinOverAClockThatIsAheadAndCanBeRemoved() {
    fleet.add(
        "/__properties",
        Row.builder()
            .id(new RowId(Long.MAX_VALUE / 2, 1))
            .with(
                ComponentDescriptor.of("verdict"),
                Cell.of(DataType.of(TypeKind.UTF8), List.of("fine")))
            .build());
    fleet.with(
        Tags.messages(
            recordings().open(StoreId.named("fleet/b2")),
            List.of(
                "verdict=crash",
                "keep=true",
                "robot.name=",
                "rig.laps=3",
                "serial=007",
                "name=Dawn")));
    RecordingSummary tagged = Chooser.list(RecordingChoice.named("b2"), recordings()).get(0);
    assertThat(tagged.name()).isEqualTo("Dawn");
    assertThat(tagged.properties())
        .isEqualTo(Map.of("verdict", "crash", "keep", true, "rig.laps", 3L, "serial", "007"));
  }

  @Test
  void severalRecordingsMakeOneTableWithWidenedTypes() {
    assertThat(query("*", Span.ALL, null, null, null, Flag.FLAT))
        .containsExactly(
            "application_id recording_id frame /fan:on /temp:Scalars:scalars",
            "fleet a 10 null 1.5",
            "fleet a 20 null 2.5",
            "fleet b* 100 null 3.5",
            "fleet b* 101 true null");
    assertThat(
            query(
                "*", Span.between(null, "+0"), null, "/temp", "frame,/temp,robot.name", Flag.FLAT))
        .containsExactly(
            "application_id recording_id frame /temp:Scalars:scalars robot.name",
            "fleet a 10 1.5 r1",
            "fleet b* 100 3.5 r2");
    assertThatThrownBy(() -> query("*", Span.ALL, null, null, "frame,/tmp"))
        .hasMessageContaining("unknown column '/tmp'");
    fleet
        .run("c", "2025-06-04T10:00:00Z")
        .add(
            "/temp",
            Row.builder()
                .at(Timeline.duration("frame"), 1)
                .with(ComponentDescriptor.of("x"), Cell.of(DataType.of(TypeKind.INT64), List.of(1)))
                .build());
    assertThatThrownBy(() -> query("*", Span.ALL, null, null, null))
        .hasMessageContaining("is a sequence in fleet/a, and a duration in fleet/c");
  }

  @Test
  void aTrainingTableHasFreshValuesBinaryImagesAndAColumnPerJoint() {
    fleet
        .run("t", "2025-06-05T10:00:00Z")
        .fixed("/joints", "SeriesLines:names", "hip", "knee")
        .log("/joints", 1, SCALARS, 0.5, 0.75)
        .log("/joints", 8, SCALARS, 1.5);
    LongStream.of(2, 6, 9)
        .forEach(
            frame ->
                fleet.add(
                    "/camera",
                    Row.builder()
                        .at(FRAME, frame)
                        .with(BLOB.descriptor(), blob(new byte[(int) frame]))
                        .build()));
    assertThat(
            query(
                "t",
                Span.ALL,
                "3",
                "/camera",
                "frame,/camera,/joints:Scalars:scalars",
                Flag.FILL_LATEST_AT,
                Flag.LOGGED_AT,
                Flag.FLAT,
                Flag.EXPLODE))
        .containsExactly(
            "frame /camera:EncodedImage:blob /camera:EncodedImage:blob:logged_at /joints:hip /joints:knee /joints:Scalars:scalars:logged_at",
            "2 2 bytes 2 0.5 0.75 1",
            "6 6 bytes 6 null null null",
            "9 9 bytes 9 1.5 null 8");
    assertThat(query("t", new Span(null, null, "7", "2"), null, null, "frame"))
        .containsExactly("frame", "6", "8");
  }

  @Test
  void aFieldOfAStructCanBeSelectedAndRequired() {
    DataType number = DataType.of(TypeKind.FLOAT64);
    ComponentSpec fix =
        ComponentSpec.of(
            ComponentDescriptor.of("fix"),
            DataType.struct(
                List.of(new Field("lat", number, true), new Field("alt", number, true))));
    fleet
        .run("g", "2025-06-05T10:00:00Z")
        .add(
            "/gps",
            Row.builder().at(FRAME, 1).with(fix, Map.of("lat", 48.5)).build(),
            Row.builder().at(FRAME, 2).with(fix, Map.of("lat", 49.5, "alt", 300.0)).build());
    assertThat(query("g", Span.ALL, null, null, "/gps:fix.alt,frame"))
        .containsExactly("/gps:fix.alt frame", "[null] 1", "[300.0] 2");
    assertThat(query("g", Span.ALL, null, "/gps:fix.alt", "/gps:fix.lat", Flag.FLAT))
        .containsExactly("/gps:fix.lat", "49.5");
  }
}

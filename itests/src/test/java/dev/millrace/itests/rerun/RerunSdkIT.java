package dev.millrace.itests.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.itests.Run;
import dev.millrace.itests.Viewer;
import dev.millrace.itests.sdk.SdkIT;
import dev.millrace.rrd.Rrds;
import dev.millrace.sdk.Arrows3D;
import dev.millrace.sdk.Boxes2D;
import dev.millrace.sdk.Boxes3D;
import dev.millrace.sdk.Clear;
import dev.millrace.sdk.Components;
import dev.millrace.sdk.Delivery;
import dev.millrace.sdk.DepthImage;
import dev.millrace.sdk.EncodedImage;
import dev.millrace.sdk.GeoPoints;
import dev.millrace.sdk.Image;
import dev.millrace.sdk.LabelledMarks;
import dev.millrace.sdk.Layer;
import dev.millrace.sdk.LineStrips2D;
import dev.millrace.sdk.LineStrips3D;
import dev.millrace.sdk.Marks;
import dev.millrace.sdk.Pinhole;
import dev.millrace.sdk.Points2D;
import dev.millrace.sdk.Points3D;
import dev.millrace.sdk.Recording;
import dev.millrace.sdk.Scalars;
import dev.millrace.sdk.SeriesLines;
import dev.millrace.sdk.Tensor;
import dev.millrace.sdk.TextDocument;
import dev.millrace.sdk.TextLog;
import dev.millrace.sdk.Times;
import dev.millrace.sdk.Transform3D;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java SDK beside Rerun's Python one, and against Rerun's server. */
class RerunSdkIT {
  private static final String PREFIX = System.getProperty("rerun", "");

  @TempDir Path folder;

  @BeforeAll
  static void needsRerun() {
    assumeTrue(
        !PREFIX.isEmpty(), "pass -Drerun=$(itests/rerun/install) to test against the real Rerun");
  }

  private static <T extends Marks<T>> T marked(T marks) {
    return marks.radii(0.5).colors(0x112233FF, 0xFF8800FF).classIds(65535);
  }

  private static <T extends LabelledMarks<T>> T labelled(T marks) {
    return marked(marks).labels("é", "b").showLabels(true);
  }

  private static <T extends Layer<T>> T layered(T image) {
    return image.drawOrder(2).magnificationFilter(Layer.Filter.BICUBIC);
  }

  /** What sdk_twin.py logs. */
  private static void log(Recording rec) {
    float[] grid = {0, 1, 2, 3, 4, 5};
    byte[] six = {0, 1, 2, 3, 4, 5};
    rec.setName("twin");
    rec.sendProperty("site", Components.of("city", "Graz"));
    rec.logStatic(
        "scalars",
        new SeriesLines()
            .colors(0xFF8800FF)
            .widths(2)
            .names("a")
            .visibleSeries(true)
            .aggregationPolicy(SeriesLines.Aggregation.MIN_MAX)
            .interpolationMode(SeriesLines.Interpolation.STEP_MID));
    rec.sendColumns("columns", Times.sequence("frame", 1, 2), Scalars.of(0.5, 1.5));
    rec.sendColumns(
        "ragged",
        Times.sequence("frame", 1, 2).and(Times.durationNanos("sim", 1_000_000_000, 2_000_000_000)),
        Points2D.of(1, 2, 3, 4, 5, 6).split(2, 1));
    rec.setSequence("frame", 42);
    rec.setDuration("sim", Duration.ofMillis(1500));
    rec.setTimestamp("clock", Instant.ofEpochSecond(1_700_000_000));
    rec.log("scalars", Scalars.of(0.5));
    rec.log("several", Scalars.of(1, 2));
    rec.log("log", TextLog.of("hello").level("WARN").color(0x112233FF));
    rec.log("document", TextDocument.of("# Title").mediaType("text/markdown"));
    rec.log("points2", labelled(Points2D.of(1, 2, 3, 4)).keypointIds(1, 2).drawOrder(1));
    rec.log("points3", labelled(Points3D.of(1, 2, 3, 0.1, 5, 6)).keypointIds(1, 2));
    rec.log(
        "strips2",
        labelled(LineStrips2D.of(new float[] {0, 0, 1, 1, 2, 0}, new float[] {3, 3, 4, 4}))
            .drawOrder(1));
    rec.log(
        "strips3",
        labelled(LineStrips3D.of(new double[] {0, 0, 0, 1, 1, 1}, new double[] {2, 2, 2})));
    rec.log("arrows", labelled(Arrows3D.of(1, 0, 0)).origins(0, 0, 1));
    rec.log("boxes2", labelled(Boxes2D.ofHalfSizes(1, 2)).centers(3, 4).drawOrder(1));
    rec.log(
        "boxes3",
        labelled(Boxes3D.ofHalfSizes(1, 2, 3))
            .centers(4, 5, 6)
            .quaternions(0, 0, 0, 1)
            .fillMode(Boxes3D.Fill.SOLID));
    rec.log("turned", Boxes3D.ofHalfSizes(1, 1, 1).rotationAxisAngles(0, 0, 1, 1.5));
    rec.log(
        "robot",
        new Transform3D()
            .translation(1, 2, 3)
            .rotationAxisAngle(0, 0, 1, 1.5)
            .quaternion(0, 0, 0, 1)
            .scale(2)
            .mat3x3(0, 3, 6, 1, 4, 7, 2, 5, 8)
            .relation(Transform3D.Relation.CHILD_FROM_PARENT)
            .childFrame("c")
            .parentFrame("p"));
    rec.log("geo", marked(GeoPoints.of(47.1, 15.4)));
    rec.log(
        "camera",
        Pinhole.of(3, 3, 2)
            .cameraXyz(Pinhole.Direction.RIGHT, Pinhole.Direction.DOWN, Pinhole.Direction.FORWARD)
            .childFrame("lens")
            .parentFrame("p")
            .imagePlaneDistance(1)
            .color(0x112233FF)
            .lineWidth(2));
    rec.log(
        "rgb",
        layered(Image.of(2, 2, Image.Model.RGB, new byte[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}))
            .opacity(0.5));
    rec.log("grey", Image.of(3, 2, Image.Model.L, grid));
    rec.log("nv12", Image.of(2, 2, Image.PixelFormat.NV12, six));
    rec.log("jpeg", layered(EncodedImage.of(new byte[] {-1, -40, -1}, "image/jpeg")).opacity(1));
    rec.log(
        "depth",
        layered(DepthImage.of(3, 2, new short[] {0, 1, 2, 3, 4, 5}))
            .meter(1000)
            .colormap(DepthImage.Colormap.VIRIDIS)
            .depthRange(0, 5)
            .pointFillRatio(0.5));
    rec.log("tensor", Tensor.of(grid, 2, 3).dimensionNames("y", "x").valueRange(0, 5));
    rec.log("bytes", Tensor.of(Image.Channel.U8, six, 2, 3));
    rec.log("gone", Clear.recursive());
    rec.log(
        "custom",
        Components.of(
            "pose",
            DataType.struct(
                List.of(
                    new Field("x", DataType.of(TypeKind.FLOAT64), true),
                    new Field("tags", DataType.listOf(DataType.of(TypeKind.UTF8)), true))),
            List.of(Map.of("x", 1.5, "tags", List.of("a")))));
  }

  @Test
  void everyFieldOfEveryArchetypeIsAsPythonLogsIt() {
    Path file = folder.resolve("java.rrd");
    try (Recording recording = Recording.builder("twin").save(file).open()) {
      log(recording);
    }
    Run.of(PREFIX + "/bin/rerun", "rrd", "verify", file).ok();
    assertThat(
            Run.of(
                    PREFIX + "/bin/python",
                    "-B",
                    "rerun/sdk_twin.py",
                    file,
                    folder.resolve("python.rrd"))
                .ok()
                .lines())
        .containsAll(
            Archetypes.all().stream()
                .flatMap(archetype -> archetype.fields().stream())
                .map(ComponentSpec::name)
                .toList());
  }

  @Test
  void rerunsServerTakesTheStreamAndPassesItOn() throws Exception {
    int port = SdkIT.freePort();
    Path file = folder.resolve("java.rrd");
    Process server =
        new ProcessBuilder(
                PREFIX + "/bin/rerun", "--serve-grpc", "--bind", "127.0.0.1", "--port", "" + port)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    try {
      try (Recording recording =
          Recording.builder("twin")
              .connect("rerun+http://127.0.0.1:" + port + "/proxy")
              .save(file)
              .onProblem(problem -> {})
              .open()) {
        for (int call = 0; call < 2; call++) {
          log(recording);
          assertThat(recording.flush(Duration.ofSeconds(60))).isEqualTo(Delivery.RECEIVED);
        }
      }
      try (Viewer viewer = new Viewer(port).readOn()) {
        List<String> sent;
        try (ByteSource bytes = ByteSource.of(file)) {
          List<Message> messages = new ArrayList<>();
          Rrds.reader(bytes).forEach(messages::add);
          sent = Recordings.cells(messages);
        }
        assertThat(sent).hasSizeGreaterThan(200);
        Await.until(() -> Recordings.cells(viewer.messages()).equals(sent));
      }
    } finally {
      server.descendants().forEach(ProcessHandle::destroyForcibly);
      server.destroyForcibly();
    }
  }
}

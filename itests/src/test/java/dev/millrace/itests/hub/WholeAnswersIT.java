package dev.millrace.itests.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import dev.millrace.rrd.RrdWriter;
import dev.millrace.rrd.Rrds;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The commands, Flight and the console give the same whole answer, wherever a recording's rows are.
 */
class WholeAnswersIT {
  private static final Object[] SMALL = {"--memory-limit", "64MB"};

  @TempDir Path folder;

  private Path write(String name, List<? extends Message> messages) throws IOException {
    return Files.write(folder.resolve(name), Rrds.write(messages));
  }

  private static String csv(Object source, Object... options) {
    Run run =
        Run.millrace(
            Stream.of(List.of("query", source, "--format", "csv"), List.of(options))
                .flatMap(List::stream)
                .toArray());
    assertThat(run.err()).isEmpty();
    return run.ok();
  }

  private static Message.AddChunk values(long firstFrame, double... values) {
    return Recordings.add(
        "/temp",
        IntStream.range(0, values.length)
            .mapToObj(
                i ->
                    Row.builder()
                        .at(Recordings.FRAME, firstFrame + i)
                        .with(Recordings.VALUE, values[i])
                        .build())
            .toArray(Row[]::new));
  }

  /** Sends more images than a small hub has room for, so that all earlier rows leave its memory. */
  private static void flood(HubProcess hub, long firstFrame) throws Exception {
    hub.send(
        LongStream.range(0, 120).mapToObj(i -> Recordings.image(firstFrame + i, 500_000)).toList());
    Await.until(
        () -> Long.parseLong(status(hub).horizon().getOrDefault("frame", "-1")) >= firstFrame);
  }

  private static StoreStatus status(HubProcess hub) throws InterruptedException {
    return hub.client().stores().stream()
        .filter(store -> store.recordingId().equals("one"))
        .findAny()
        .orElseThrow();
  }

  @Test
  void rowsThatHaveLeftMemoryAreInEveryAnswerAndAreNotStoredAgain() throws Exception {
    Path data = folder.resolve("data");
    Path file = write("early.rrd", List.of(values(0, 10, 95, 20, 60)));
    Path table =
        Files.writeString(folder.resolve("load.csv"), "frame,load\n1,0.5\n2,0.75\n2,0.75\n");
    Object[] sendTable = {"send", table, "--index", "frame", "--to", ""};
    String expected = csv(file, "--index", "frame");
    try (HubProcess hub = new HubProcess(data, SMALL)) {
      sendTable[sendTable.length - 1] = hub.url;
      Run.millrace("send", file, "--to", hub.url).ok();
      Run.millrace(sendTable).ok();
      Run.millrace(sendTable).ok();
      flood(hub, 1000);
      assertThat(csv(hub.url, "--recording", "one", "--index", "frame", "--contents", "/temp"))
          .isEqualTo(expected)
          .hasLineCount(5);
      assertThat(hub.get("api/recording?recording=tests/one&entity=/temp").body())
          .contains("\"count\":4,\"min\":10.0,\"max\":95.0");
      Run stats = Run.millrace("query", hub.url, "--table", "scalar-stats", "--format", "jsonl");
      assertThat(stats.ok()).contains("\"max\":60.0", "\"partial\":true");
      assertThat(stats.err()).contains("covers only the rows in memory");

      long stored = hub.client().status().ingest().rows();
      Run.millrace("send", file, "--to", hub.url).ok();
      Run.millrace(sendTable).ok();
      assertThat(hub.client().status().ingest().rows()).isEqualTo(stored).isEqualTo(127);
      assertThat(Run.millrace("list", hub.url, "--json").ok())
          .contains("\"rows\":124,", "\"disk_rows\":124,");
      assertThat(hub.stop()).isZero();
    }
    assertThat(Run.millrace("list", data, "--json").ok())
        .contains("\"entities\":2,\"rows\":124,", "\"rows\":3,");
    try (HubProcess hub = new HubProcess(data, SMALL)) {
      sendTable[sendTable.length - 1] = hub.url;
      Run.millrace(sendTable).ok();
      assertThat(hub.client().stores()).extracting(StoreStatus::rows).containsExactly(124L, 3L);
      Files.writeString(table, "frame,load\n1,0.25\n2,0.75\n2,0.75\n");
      Run.millrace(sendTable).ok();
      assertThat(csv(hub.url, "--index", "frame", "--recording", "load", "--all-rows"))
          .as("a corrected table comes later")
          .containsSubsequence("1,0.5", "1,0.25");
      assertThat(csv(hub.url, "--recording", "one", "--index", "frame", "--contents", "/temp"))
          .isEqualTo(expected);
    }
  }

  @Test
  void aReplacedTransformAndTwoHubsCopiesReadAlikeFromDiskAndMemory() throws Exception {
    ComponentSpec frame = Archetypes.TRANSFORM_3D.field("child_frame");
    ComponentSpec translation = Archetypes.TRANSFORM_3D.field("translation");
    Row first =
        Row.builder()
            .with(frame, "arm")
            .with(translation, List.of(1, 1, 1))
            .with(Archetypes.TRANSFORM_3D.field("scale"), List.of(7, 7, 7))
            .build();
    Row second = Row.builder().with(frame, "arm").with(translation, List.of(2, 2, 2)).build();
    Path file = write("run.rrd", List.of(values(0, 1, 2, 3)));
    for (String name : List.of("a", "b")) {
      try (HubProcess hub = new HubProcess(folder.resolve(name), "--ingest-time", "--no-console")) {
        Run.millrace("send", file, "--to", hub.url).ok();
        hub.send(List.of(Recordings.add("/tf", first)));
        hub.send(List.of(Recordings.add("/tf", second)));
        assertThat(csv(hub.directory, "--static"))
            .isEqualTo(csv(hub.url, "--static"))
            .contains("2.0")
            .doesNotContain("scale");
      }
    }
    Object[] both = {
      folder.resolve("b"), "--index", "ingest_time", "--all-rows", "--contents", "/temp"
    };
    assertThat(csv(folder.resolve("a"), both))
        .hasLineCount(4)
        .isEqualTo(
            csv(
                folder.resolve("a"),
                Stream.concat(Stream.of(both), Stream.of("--subscribers", "entity-tree"))
                    .toArray()));
  }

  @Test
  void aChunkThatIsTooLargeForALoweredLimitHidesNothingElse() throws Exception {
    Path data = folder.resolve("data");
    try (HubProcess hub = new HubProcess(data, "--memory-limit", "512MB", "--no-console")) {
      hub.send(List.of(values(0, 1, 2), Recordings.image(1, 20_000_000), values(2, 3)));
    }
    try (HubProcess hub = new HubProcess(data, SMALL)) {
      assertThat(csv(hub.url, "--index", "frame", "--contents", "/temp")).hasLineCount(4);
      assertThat(status(hub)).returns(4L, StoreStatus::rows).returns(3L, StoreStatus::memoryRows);
      assertThat(Run.millrace("query", hub.url, "--index", "frame").failure(1))
          .contains("a chunk of /camera takes 20.0 MB", "--memory-limit");
    }
  }

  @Test
  void pluginsAndSubscribersDoNotKeepALargeFileFromBeingRead() throws Exception {
    Path file = folder.resolve("large.rrd");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      RrdWriter writer = new RrdWriter(out);
      Cell pixels = Recordings.noise(1_000_000);
      for (int frame = 0; frame < 250; frame++) {
        writer.write(
            Recordings.add(
                "/camera",
                Row.builder()
                    .at(Recordings.FRAME, frame)
                    .with(Recordings.BLOB.descriptor(), pixels)
                    .build()));
        writer.write(values(frame, frame % 100));
      }
      writer.finish();
    }
    Path plugins = Files.createDirectory(folder.resolve("plugins"));
    assertThat(
            csv(
                file,
                "--index",
                "frame",
                "--contents",
                "/temp",
                "--memory-limit",
                "64MB",
                "--subscribers",
                "none",
                "--plugins",
                plugins))
        .hasLineCount(251);
    installAlarm(plugins);
    assertThat(
            csv(
                file,
                "--index",
                "frame",
                "--contents",
                "/alarms/**",
                "--memory-limit",
                "64MB",
                "--plugins",
                plugins))
        .hasLineCount(5);
  }

  private static void installAlarm(Path plugins) throws IOException {
    Files.writeString(plugins.resolve("example-alarm.cfg"), "threshold = 80");
    Files.copy(
        Path.of(
            System.getProperty(
                "alarm.jar", "../store-subscribers/example-alarm/target/example-alarm.jar")),
        plugins.resolve("alarm.jar"));
  }

  @Test
  void aSubscriberThatIsRestartedOrUpdatedLogsNoAlarmTwice() throws Exception {
    Path plugins = Files.createDirectory(folder.resolve("plugins"));
    installAlarm(plugins);
    Object[] options = {"--memory-limit", "64MB", "--plugins", plugins};
    long alarms = 0;
    for (int round = 0; round < 4; round++) {
      try (HubProcess hub = new HubProcess(folder.resolve("data"), options)) {
        if (round == 0) {
          hub.send(List.of(values(0, 10, 95, 20, 90, 30, 85)));
          alarms = 5;
        } else if (round == 2) {
          flood(hub, 1000);
        }
        awaitAlarms(hub);
        Run.millrace("plugins", hub.url, "--stop", "example-alarm", "--data-dir", hub.directory)
            .ok();
        Run.millrace("plugins", hub.url, "--start", "example-alarm", "--data-dir", hub.directory)
            .ok();
        awaitAlarms(hub);
        if (round == 3) {
          hub.send(List.of(values(2000, 5)));
          alarms++;
        }
        assertThat(hub.stop()).isZero();
      }
      assertThat(
              csv(
                          folder.resolve("data"),
                          "--index",
                          "frame",
                          "--all-rows",
                          "--contents",
                          "/alarms/**")
                      .lines()
                      .count()
                  - 1)
          .as("round %d", round)
          .isEqualTo(alarms);
    }
  }

  private static void awaitAlarms(HubProcess hub) throws Exception {
    Await.until(
        () ->
            hub.client().plugins().subscribers().stream()
                .anyMatch(
                    one ->
                        one.name().equals("example-alarm")
                            && one.state() == SubscriberStatus.State.RUNNING
                            && one.events() > 0
                            && one.lagCommits() == 0));
  }

  @Test
  void manyExportsOfARecordingWithManyChunksRunAtOnceWithinTheMemoryPromise() throws Exception {
    int entities = 60_000;
    try (HubProcess hub = new HubProcess(folder, "--memory-limit", "64MB", "--no-console")) {
      hub.send(
          IntStream.range(0, entities).mapToObj(i -> Recordings.scalar("/e/" + i, i)).toList());
      flood(hub, entities);

      ExecutorService threads = Executors.newCachedThreadPool();
      List<Future<Long>> exports = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        boolean whole = i < 2;
        exports.add(threads.submit(() -> export(hub, whole)));
      }
      for (int i = 0; i < exports.size(); i++) {
        assertThat(exports.get(i).get(3, TimeUnit.MINUTES)).isEqualTo(i < 2 ? entities + 120 : 120);
      }
      threads.shutdown();
      assertThat(hub.peakBytes()).isLessThan(MemoryBudget.processBytes(64_000_000));
      assertThat(hub.listFlights()).isEqualTo(2);
      assertThat(Run.millrace("query", hub.url, "--index", "frame").failure(1))
          .contains("select less");
    }
  }

  private static long export(HubProcess hub, boolean whole) throws InterruptedException {
    AtomicLong rows = new AtomicLong();
    hub.client()
        .export(
            new Selection(
                RecordingChoice.ALL, whole ? List.of() : List.of("/camera"), null, Span.ALL),
            message ->
                rows.addAndGet(
                    message instanceof Message.AddChunk add ? add.chunk().rowCount() : 0));
    return rows.get();
  }
}

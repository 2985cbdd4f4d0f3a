package dev.millrace.itests.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import dev.millrace.itests.plugins.PluginsIT;
import dev.millrace.sdk.Delivery;
import dev.millrace.sdk.EncodedImage;
import dev.millrace.sdk.Recording;
import dev.millrace.sdk.RecordingBuilder;
import dev.millrace.sdk.RrdFiles;
import dev.millrace.sdk.Scalars;
import dev.millrace.sdk.SinkStatus;
import dev.millrace.sdk.TextDocument;
import dev.millrace.sdk.TextLog;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.BundleContext;

/** The SDK against hubs that come and go, and the manual's examples on a plain class path. */
public class SdkIT {
  private static final Duration LONG = Duration.ofSeconds(60);

  @TempDir Path folder;

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static RecordingBuilder to(int port) {
    return Recording.builder("tests")
        .connect("rerun+http://127.0.0.1:" + port + "/proxy")
        .onProblem(problem -> {});
  }

  @Test
  void aHubThatStartsLateAndIsKilledTwiceGetsEveryRowOnce() throws Exception {
    int port = freePort();
    AtomicBoolean stop = new AtomicBoolean();
    try (Recording recording = to(port).maxBytesInFlight(200_000).open()) {
      CompletableFuture<Long> logged =
          CompletableFuture.supplyAsync(
              () -> {
                long frame = 0;
                for (; !stop.get(); frame++) {
                  recording.setSequence("frame", frame);
                  recording.log("series/" + frame % 7, Scalars.of((double) frame));
                }
                return frame;
              },
              // The common pool may have one thread, which waiting for a process needs too.
              task -> new Thread(task).start());
      Await.until(() -> recording.status().get(0).problem() != null);
      assertThat(recording.status().get(0).state()).isEqualTo(SinkStatus.State.CONNECTING);
      assertThat(recording.status().get(0).problem()).contains("no hub is listening");
      for (int kill = 0; kill < 2; kill++) {
        long before = recording.status().get(0).confirmedRows();
        try (HubProcess hub = new HubProcess(folder, "--port", port)) {
          Await.until(() -> recording.status().get(0).confirmedRows() > before + 20_000);
          hub.kill();
        }
        Await.until(() -> recording.status().get(0).state() == SinkStatus.State.RECONNECTING);
      }
      assertThat(recording.flush(Duration.ofMillis(50))).isEqualTo(Delivery.TIMED_OUT);
      try (HubProcess hub = new HubProcess(folder, "--port", port)) {
        stop.set(true);
        long rows = logged.get();
        assertThat(recording.flush(LONG)).isEqualTo(Delivery.DURABLE);
        assertThat(Recordings.frames(hub.export().stream().map(Message.AddChunk::chunk)))
            .isEqualTo(Recordings.range(0, rows));
        assertThat(hub.client().stores().get(0).memoryRows()).isEqualTo(rows + 1);
      }
    } finally {
      stop.set(true);
    }
  }

  @Test
  void aHubThatLostAllGetsTheStaticDataAgainAndRefusalsAreTold() throws Exception {
    int port = freePort();
    Object[] options = {"--port", port, "--no-journal", "--memory-limit", "64MB"};
    try (Recording recording = to(port).open()) {
      try (HubProcess hub = new HubProcess(folder, options)) {
        for (String text : List.of("old", "new")) {
          recording.logStatic("notes", TextDocument.of(text));
          assertThat(recording.flush(LONG)).isEqualTo(Delivery.RECEIVED);
        }
        for (int size : List.of(9_000_000, 17_000_000)) {
          byte[] noise = new byte[size];
          new Random(1).nextBytes(noise);
          recording.log("large", EncodedImage.of(noise, "image/png"));
          assertThat(recording.flush(LONG)).isEqualTo(Delivery.REFUSED);
        }
        assertThat(recording.status().get(0).refusedMessages()).isEqualTo(2);
        hub.kill();
      }
      try (HubProcess hub = new HubProcess(folder, options)) {
        Await.until(() -> hub.export().size() == 2);
        assertThat(String.join("\n", Recordings.cells(hub.export())))
            .contains("[new]", "start_time")
            .doesNotContain("[old]");
      }
    }
  }

  @Test
  void theManualsExamplesRunWithNoFlagsAndNoOsgi() throws Exception {
    String jars =
        Stream.of(
                "millrace-sdk",
                "millrace-chunk",
                "millrace-api",
                "millrace-spi",
                "millrace-store",
                "millrace-recordings",
                "millrace-query",
                "millrace-arrow-ipc",
                "millrace-rrd",
                "millrace-dataframe",
                "millrace-transport",
                "millrace-grpc",
                "millrace-arrow-format",
                "flatbuffers-java",
                "lz4-java")
            .map(name -> "../launcher/target/millrace/bundles/" + name + ".jar")
            .collect(Collectors.joining(File.pathSeparator));
    String examples =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/sdk.md")))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    try (HubProcess hub = new HubProcess(folder.resolve("data"))) {
      Path source =
          Files.writeString(
              folder.resolve("Example.java"),
              "import dev.millrace.sdk.*; import dev.millrace.query.*; import java.nio.file.Path; import java.time.Duration;"
                  + " class Example { public static void main(String[] arguments) {"
                  + examples
                      .replace("connect()", "connect(arguments[0])")
                      .replace("\"run.rrd\"", "arguments[1]")
                  + "}}");
      Run run =
          Run.of(
              System.getProperty("java.home") + "/bin/java",
              "-cp",
              jars,
              source,
              hub.url,
              folder.resolve("run.rrd"));
      assertThat(run.ok()).isEqualTo("DURABLE\n0 [98.0]\n1 [97.5]\n2 [97.0]\n3\n");
      assertThat(run.err()).doesNotContain("Exception", "millrace.sdk");
      assertThat(Recordings.cells(hub.export()))
          .isEqualTo(Recordings.cells(RrdFiles.load(folder.resolve("run.rrd"))));
    }
  }

  /** A plug-in that logs over gRPC as it starts. */
  public static final class ThirdParty implements org.osgi.framework.BundleActivator {
    @Override
    public void start(BundleContext context) {
      try (Recording recording =
          Recording.builder("plug-in")
              .connect(context.getBundle().getHeaders().get("Hub"))
              .open()) {
        recording.logStatic("from/osgi", TextLog.of("hello"));
      }
    }

    @Override
    public void stop(BundleContext context) {}
  }

  @Test
  void aBundleCanConnect(@TempDir Path plugins) throws Exception {
    try (HubProcess hub = new HubProcess(folder)) {
      PluginsIT.writeBundle(
          plugins.resolve("mine.jar"),
          ThirdParty.class,
          Map.of("Import-Package", "org.osgi.framework,dev.millrace.sdk", "Hub", hub.url));
      assertThat(Run.millrace("plugins", "--plugins", plugins).err()).isEmpty();
      assertThat(Recordings.cells(hub.export())).anyMatch(cell -> cell.contains("[hello]"));
    }
  }
}

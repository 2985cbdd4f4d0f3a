package dev.millrace.itests.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.fixtures.Await;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rerun's real SDK logs to a hub, and Rerun judges what the hub has. */
class RerunHubIT {
  private static final String PREFIX = System.getProperty("rerun", "");

  @TempDir Path folder;
  private final List<Process> clients = new ArrayList<>();

  @BeforeAll
  static void needsRerun() {
    assumeTrue(
        !PREFIX.isEmpty(), "pass -Drerun=$(itests/rerun/install) to test against the real Rerun");
  }

  @AfterEach
  void endClients() {
    clients.forEach(Process::destroyForcibly);
  }

  private Path start(HubProcess hub, String recording, int frames) throws IOException {
    Path file = folder.resolve(recording + ".rrd");
    clients.add(
        new ProcessBuilder(
                PREFIX + "/bin/python",
                "rerun/live_client.py",
                hub.url,
                file.toString(),
                recording,
                "" + frames)
            .redirectError(folder.resolve(recording + ".log").toFile())
            .start());
    return file;
  }

  /** Waits until each has flushed, and lets it go on. */
  private void step() throws IOException {
    for (Process client : clients) {
      assertThat(client.inputReader().readLine()).isNotNull();
      client.outputWriter().append('\n').flush();
    }
  }

  private void finish() throws InterruptedException {
    for (Process client : clients) {
      assertThat(client.waitFor(1, TimeUnit.MINUTES)).isTrue();
      assertThat(client.exitValue()).isZero();
    }
  }

  private void assertExportEquals(HubProcess hub, List<Path> files) throws IOException {
    Path sent = folder.resolve("sent.rrd");
    Path exported = folder.resolve("exported.rrd");
    Run.of(
            Stream.concat(
                    Stream.of(PREFIX + "/bin/rerun", "rrd", "merge", "-o", sent), files.stream())
                .toArray())
        .ok();
    Run.millrace("export", hub.url, "-o", exported).ok();
    Run.of(PREFIX + "/bin/rerun", "rrd", "verify", exported).ok();
    assertThat(Run.of(PREFIX + "/bin/python", "rerun/same_rows.py", sent, exported).ok())
        .startsWith("same: ");
  }

  @Test
  void eightClientsAtOnceWhileStrategiesAreSwapped() throws Exception {
    Path data = folder.resolve("data");
    try (HubProcess hub = new HubProcess(data, "--segment-size", "1MB")) {
      List<Path> files = new ArrayList<>();
      for (int client = 0; client < 8; client++) {
        files.add(start(hub, "robot-" + client, 800));
      }
      for (int round = 0; round < 8; round++) {
        step();
        hub.client()
            .setStrategy(
                List.of("single", "inline", "per-store", "partitioned").get(round % 4),
                hub.token());
      }
      finish();
      assertExportEquals(hub, files);
      assertThat(hub.stop()).isZero();
    }
    File[] segments = data.toFile().listFiles((unused, name) -> name.endsWith(".rrd"));
    assertThat(segments).hasSizeGreaterThan(3);
    for (File segment : segments) {
      Run.of(PREFIX + "/bin/rerun", "rrd", "verify", segment).ok();
    }
    assertThat(Run.of(PREFIX + "/bin/python", "rerun/same_rows.py", segments[2], segments[2]).ok())
        .matches("same: [1-9][\\s\\S]*");
  }

  @Test
  void sendingTheFileAfterwardsFillsTheGapThatACrashLeft() throws Exception {
    Path data = folder.resolve("data");
    Path file;
    try (HubProcess hub = new HubProcess(data)) {
      file = start(hub, "robot", 400);
      step();
      Await.until(
          () -> hub.client().stores().stream().mapToLong(StoreStatus::diskRows).sum() > 400);
      hub.kill();
      step();
      step();
      step();
      finish();
    }
    try (HubProcess hub = new HubProcess(data)) {
      assertThat(hub.log()).contains("cut off", "live/robot");
      assertThat(hub.client().stores().get(0).diskRows()).isBetween(400L, 500L);
      Run.millrace("send", file, "--to", hub.url).ok();
      assertExportEquals(hub, List.of(file));
    }
  }
}

package dev.millrace.itests.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bags are ordinary input to the commands. */
class BagsIT {
  private static final Path MCAP = Path.of("fixtures/bags/ros2.mcap");

  @TempDir Path folder;

  private static String imu(Object source) {
    return Run.millrace(
            "query",
            source,
            "--index",
            "ros2_timestamp",
            "--contents",
            "/imu",
            "--select",
            "/imu:Scalars:scalars",
            "--format",
            "csv")
        .ok();
  }

  @Test
  void oneQueryGivesOneAnswerFromEachContainer() {
    assertThat(imu("fixtures/bags/ros2.db3")).hasLineCount(6).isEqualTo(imu(MCAP));
    assertThat(imu("fixtures/bags/lz4.bag"))
        .hasLineCount(6)
        .startsWith(imu(MCAP).lines().findFirst().orElseThrow());
  }

  @Test
  void convertCutsByTopicAndTime() {
    Path out = folder.resolve("clip.rrd");
    Run.millrace("convert", MCAP, "-o", out, "--topics", "/imu/**", "--from", "+1s", "--to", "+3s")
        .ok();
    assertThat(imu(out)).hasLineCount(4);
    assertThat(Run.millrace("print", out).ok()).doesNotContain("/joints");
    assertThat(Run.millrace("convert", MCAP, "-o", out, "--import-option", "colour=red").failure(2))
        .contains("colour");
  }

  @Test
  void sqlReachesIntoStructsAndMetadataFindsTheRun() {
    assertThat(
            Run.millrace(
                    "sql",
                    MCAP,
                    "SELECT count(message.motors[1].temperature) AS n FROM \"/drive\"",
                    "--format",
                    "csv")
                .ok())
        .isEqualTo("n\n5\n");
    assertThat(
            Run.millrace("list", "fixtures/bags/foxglove.mcap", MCAP, "--property", "robot.name=r2")
                .ok())
        .contains("foxglove")
        .doesNotContain("ros2");
    assertThat(Run.millrace("plugins").ok()).contains("mcap", "ros1", "ros2");
  }

  @Test
  void sendingABagAgainChangesNothing() throws Exception {
    try (HubProcess hub = new HubProcess(folder, "--no-console", "--memory-limit", "64MB")) {
      Run.millrace("send", MCAP, "--to", hub.url).ok();
      int rows = hub.export().stream().mapToInt(add -> add.chunk().rowCount()).sum();
      Run.millrace("send", Files.copy(MCAP, folder.resolve("ros2.mcap")), "--to", hub.url).ok();
      assertThat(hub.export().stream().mapToInt(add -> add.chunk().rowCount()).sum())
          .isEqualTo(rows);
      assertThat(imu(hub.url)).isEqualTo(imu(MCAP));
    }
  }
}

package dev.millrace.itests.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The tables of instruments through the commands, and a test rig's table beside a robot's own data.
 */
class RigTablesIT {
  private static final Path SAMPLES = Path.of("fixtures/awkward");

  @TempDir Path folder;

  private static String series(Object file, Object... options) {
    return Run.millrace(
            Stream.concat(
                    Stream.of("query", file, "--scalars", "--format", "csv"), Stream.of(options))
                .toArray())
        .ok()
        .replace(":Scalars:scalars", "");
  }

  @Test
  void listsAndQuotedNumbersPlot() {
    assertThat(
            series(
                SAMPLES.resolve("episode.parquet"),
                "--index",
                "timestamp",
                "--contents",
                "/episode/action"))
        .contains("\"[1.0,2.0]\"", "\"[5.0,6.0]\"");
    assertThat(
            series(
                SAMPLES.resolve("episode.parquet"),
                "--index",
                "timestamp",
                "--map",
                "action=/arm:Scalars:scalars",
                "--contents",
                "/arm"))
        .contains("\"[3.0,4.0]\"");
    assertThat(series(SAMPLES.resolve("numbers-as-text.jsonl"), "--index", "t"))
        .isEqualTo("t,/numbers-as-text/v\n0.5,1.5\n1,2.5\n");
  }

  @Test
  void whatIsNoTableOrNoRowIsNamedWithTheWayRound() throws IOException {
    Path out = folder.resolve("out.rrd");
    for (String pointer : List.of("lfs-pointer.csv", "lfs-pointer.parquet")) {
      assertThat(Run.millrace("convert", SAMPLES.resolve(pointer), "-o", out).failure(1))
          .contains("Git LFS");
    }
    Path total = SAMPLES.resolve("total-row.csv");
    assertThat(Run.millrace("convert", total, "--index", "t", "-o", out).failure(1))
        .contains("line 4", "--continue-on-error");
    Run skipping = Run.millrace("ingest", total, "--index", "t", "--continue-on-error", "--json");
    assertThat(skipping.ok()).contains("\"rows\":2,", "\"refused_messages\":1,");
    assertThat(skipping.err()).contains("skipped 1 bad row");
    Path words = Files.writeString(folder.resolve("states.log"), "state\nidle\nmoving\n");
    assertThat(Run.millrace("convert", words, "-o", out).failure(1)).contains("--read-as csv");
    assertThat(series(words, "--index", "row_index", "--read-as", "csv"))
        .endsWith("0,idle\n1,moving\n");
  }

  @Test
  void aFolderOfPartsIsOneTableWithItsPartitionColumns() throws IOException {
    Path parts = folder.resolve("fleet.parquet");
    for (String robot : List.of("2", "10")) {
      Path part =
          Files.createDirectories(parts.resolve("robot=" + robot + "/site=K%C3%B6ln"))
              .resolve("part-0.parquet");
      Path rows = Files.writeString(folder.resolve("rows.csv"), "step,v\n" + robot + ",0.5\n");
      Run.millrace("query", rows, "--index", "step", "--flat", "-o", part).ok();
    }
    Files.createFile(parts.resolve("_SUCCESS"));
    assertThat(Run.millrace("query", parts, "--index", "step", "--format", "csv").ok())
        .isEqualTo("step,/fleet:robot,/fleet:site,/rows:v\n2,2,Köln,0.5\n10,10,Köln,0.5\n");
  }

  @Test
  void aRigsTableJoinsARunAndLeavesItAgain() throws Exception {
    Path robot =
        Files.writeString(
            folder.resolve("robot.csv"), "log_time,speed\n2025-06-01T10:00:00Z,1.5\n");
    Path rig =
        Files.writeString(
            folder.resolve("rig.csv"), "Time,Temp (°C),Flow (l/s)\n2025-06-01 12:00:00,20.5,7\n");
    Path data = folder.resolve("data");
    Object[] send = {
      "send",
      rig,
      "--recording",
      "run-17",
      "--entity",
      "/rig",
      "--index",
      "log_time=Time",
      "--timezone",
      "Europe/Berlin",
      "--scalars",
      "--to"
    };
    String alone = "log_time,/robot:speed\n2025-06-01T10:00:00Z,1.5\n";
    try (HubProcess hub = new HubProcess(data)) {
      Object[] sendRig = Stream.concat(Stream.of(send), Stream.of(hub.url)).toArray();
      Run.millrace(
              "send", robot, "--recording", "fleet/run-17", "--index", "log_time", "--to", hub.url)
          .ok();
      Run.millrace(sendRig).ok();
      assertThat(
              Run.millrace(
                      "query",
                      hub.url,
                      "--index",
                      "log_time",
                      "--contents",
                      "/robot /rig/Temp (°C) /rig/Flow (l/s)",
                      "--select",
                      "log_time,/robot:speed,/rig/Temp (°C):Scalars:scalars,/rig/Flow (l/s):Scalars:scalars")
                  .ok())
          .contains("/rig/Temp (°C):Scalars:scalars")
          .containsPattern("2025-06-01T10:00:00Z +1.5 +20.5 +7.0");
      assertThat(
              Run.millrace(
                      "send",
                      robot,
                      "--recording",
                      "run-17",
                      "--index",
                      "log_time=speed",
                      "--to",
                      hub.url)
                  .failure(2))
          .contains("the recording's is a timestamp");
      assertThat(
              Run.millrace("drop", hub.url, "run-17", "--contents", "/rig/**", "--data-dir", data)
                  .ok())
          .contains("2 entities");
      assertThat(Run.millrace("query", hub.url, "--index", "log_time", "--format", "csv").ok())
          .isEqualTo(alone);
      assertThat(Run.millrace("query", data, "--index", "log_time", "--format", "csv").ok())
          .isEqualTo(alone);
      Run.millrace(sendRig).ok();
      assertThat(Run.millrace("query", data, "--index", "log_time", "--format", "csv").ok())
          .contains("20.5");
    }
  }
}

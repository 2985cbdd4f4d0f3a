package dev.millrace.itests.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Fleet;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import dev.millrace.rrd.RrdWriter;
import dev.millrace.rrd.Rrds;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same runs in a folder, in a hub and in its data directory. */
class RunsIT {
  private static final String PEAKS =
      "SELECT recording_id, max(scalars) AS peak FROM \"/motor/temp\" JOIN recordings USING (application_id, recording_id) WHERE \"robot.name\" = $$r2$$ GROUP BY ALL HAVING peak > 80";

  @TempDir Path folder;

  private Path runs() throws IOException {
    Path runs = Files.createDirectories(folder.resolve("runs/june"));
    for (int run = 1; run <= 3; run++) {
      Fleet fleet =
          new Fleet()
              .run("run-" + run, "2025-06-0" + run + "T10:00:00Z")
              .fixed("/__properties/robot", "name", run == 1 ? "r1" : "r2")
              .log("/motor/temp", 1, "Scalars:scalars", run == 2 ? 70.0 : 90.0);
      try (OutputStream out = Files.newOutputStream(runs.resolve(run + ".rrd"))) {
        RrdWriter writer = new RrdWriter(out);
        fleet.messages().forEach(writer::writeUnchecked);
        writer.finish();
      }
    }
    return runs.getParent();
  }

  /** Tags one run and drops another, and leaves run-1 and run-3. */
  private void work(Object source, Path data) {
    assertThat(Run.millrace("sql", source, PEAKS, "--format", "csv").ok())
        .isEqualTo("recording_id,peak\nrun-3,90.0\n");
    Run.millrace("tag", source, "run-3", "verdict=crash", "keep=true").ok();
    assertThat(Run.millrace("list", source, "--property", "robot.name=r2", "--json").ok())
        .containsSubsequence(
            "run-3",
            "\"start_time\":\"2025-06-03T10:00:00Z\"",
            "\"live\":false,\"properties\":{\"keep\":true,\"robot.name\":\"r2\",\"verdict\":\"crash\"}",
            "run-2")
        .doesNotContain("run-1");
    Object[] drop = {
      "drop", source, "--since", "2025-06-02", "--until", "2025-06-03", "--data-dir", data
    };
    Run refused = Run.millrace(drop);
    assertThat(refused.failure(2)).contains("--yes");
    assertThat(refused.out()).contains("fleet/run-2").doesNotContain("run-3");
    assertThat(Run.millrace(Stream.concat(Stream.of(drop), Stream.of("--yes")).toArray()).ok())
        .isEqualTo("Dropped fleet/run-2.\n");
    Path saved = folder.resolve("saved.rrd");
    Run.millrace("export", source, "--recording", "run-*", "-o", saved).ok();
    assertThat(
            Run.millrace(
                    "query",
                    saved,
                    "--recording",
                    "*",
                    "--index",
                    "frame",
                    "--select",
                    "/motor/temp,verdict",
                    "--format",
                    "csv")
                .ok()
                .lines())
        .containsExactlyInAnyOrder(
            "application_id,recording_id,/motor/temp:Scalars:scalars,verdict",
            "fleet,run-1,90.0,",
            "fleet,run-3,90.0,crash");
  }

  @Test
  void inAFolder() throws IOException {
    Path runs = runs();
    work(runs, folder);
    assertThat(runs.resolve("june").toFile().list()).containsExactlyInAnyOrder("1.rrd", "3.rrd");
  }

  @Test
  void inAHubAndThenInItsDataDirectory() throws Exception {
    Path runs = runs();
    Path data = folder.resolve("data");
    try (HubProcess hub = new HubProcess(data)) {
      Run.millrace("send", runs, "--to", hub.url).ok();
      work(hub.url, data);
      assertThat(Run.millrace("tag", data, "run-1", "a=b").failure(1)).contains(data.toString());
      assertThat(Run.millrace("query", hub.url, "--table", "catalog", "--format", "jsonl").ok())
          .contains("verdict");
      assertThat(
              Run.millrace("query", hub.url, "--table", "scalar-stats", "--with", "nothing=1")
                  .failure(2))
          .contains("nothing");
      Run.millrace("send", runs, "--to", hub.url).ok();
    }
    work(data, data);
  }

  @Test
  void severalRunsLeaveOneFileTogether() throws IOException {
    Path all = folder.resolve("all.rrd");
    Run.millrace("export", runs(), "--recording", "*", "-o", all).ok();
    assertThat(Run.millrace("drop", all, "run-3", "run-2").ok())
        .isEqualTo("Dropped fleet/run-3.\nDropped fleet/run-2.\n");
    assertThat(Run.millrace("list", all).ok()).contains("run-1").doesNotContain("run-2", "run-3");
  }

  @Test
  void entitiesLeaveTheRunsThatHaveThemAndTheOthersArePassedOver() throws Exception {
    Path runs = runs();
    Files.write(
        runs.resolve("4.rrd"),
        Rrds.write(
            new Fleet()
                .run("run-4", "2025-06-04T10:00:00Z")
                .log("/arm", 1, "angle", 2.0)
                .messages()));
    Path data = folder.resolve("data");
    try (HubProcess hub = new HubProcess(data, "--no-console")) {
      Run.millrace("send", runs, "--to", hub.url).ok();
      for (Object source : List.of(runs, hub.url)) {
        Object[] drop = {
          "drop", source, "run-1", "run-4", "run-3", "--contents", "/motor/**", "--data-dir", data
        };
        assertThat(Run.millrace(drop).ok().lines())
            .containsExactly(
                "Dropped 1 entity of fleet/run-1.",
                "Dropped 0 entities of fleet/run-4.",
                "Dropped 1 entity of fleet/run-3.");
        assertThat(Run.millrace(drop).failure(2))
            .contains("matches no entity of any of the recordings");
      }
    }
  }

  @Test
  void aLargeSortSpillsAndCtrlCLeavesNothing() throws Exception {
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    ProcessBuilder command =
        new ProcessBuilder(
                Run.MILLRACE.toString(),
                "sql",
                runs().toString(),
                "--memory-limit",
                "200MB",
                "SELECT md5(range::TEXT) AS hash FROM range(2000000000), \"/motor/temp\" ORDER BY hash")
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    command.environment().put("TMPDIR", temporary.toString());
    Process sorting = command.start();
    try {
      Await.until(
          () ->
              Stream.of(temporary.toFile().listFiles())
                  .anyMatch(
                      spill ->
                          spill.getName().startsWith("millrace-sql") && spill.list().length > 0));
      // A process that the build starts may ignore SIGINT, and Java ends the same way on SIGTERM.
      sorting.destroy();
      assertThat(sorting.waitFor(30, TimeUnit.SECONDS)).isTrue();
    } finally {
      sorting.destroyForcibly();
    }
    assertThat(temporary).isEmptyDirectory();
  }
}

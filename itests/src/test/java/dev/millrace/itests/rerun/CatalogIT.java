package dev.millrace.itests.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.fixtures.Await;
import dev.millrace.internal.hub.EntryIds;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rerun's own clients on the hub's catalog. */
class CatalogIT {
  private static final String PREFIX = System.getProperty("rerun", "");
  private static final String PYTHON = PREFIX + "/bin/python";

  @TempDir Path folder;

  @Test
  void runsAreTheSameFromMemoryFromDiskFromBothAndFromAFolder() throws Exception {
    assumeTrue(
        !PREFIX.isEmpty(), "pass -Drerun=$(itests/rerun/install) to test against the real Rerun");
    Run.of(PYTHON, "-B", "rerun/catalog_sample.py", "write", folder).ok();
    Path offered = Files.createDirectory(folder.resolve("offered"));
    String id = EntryIds.text(EntryIds.ofDataset("my fleet"));
    try (HubProcess hub =
        new HubProcess(
            folder.resolve("data"),
            "--no-console",
            "--memory-limit",
            "64MB",
            "--catalog",
            offered)) {
      String url = hub.url.replace("/proxy", "");
      Run.millrace(
              "send",
              folder.resolve("layout.rbl"),
              folder.resolve("old.rrd"),
              folder.resolve("half.rrd"),
              folder.resolve("new run.rrd"),
              "--to",
              url)
          .ok();
      StoreStatus half = hub.client().stores(RecordingChoice.named("half")).get(0);
      assertThat(half.memoryRows()).isBetween(1L, half.rows() - 20);
      assertThat(
              Run.of(
                      PYTHON,
                      "-B",
                      "rerun/catalog_sample.py",
                      "check",
                      url,
                      folder,
                      "old",
                      "half",
                      "new run")
                  .ok()
                  .lines())
          .containsExactly(
              "['half', 'new run', 'old'] ['limits'] True " + id,
              "old []",
              "old []",
              "half []",
              "half []",
              "new run []",
              "new run []",
              "refused");

      hub.client().drop("old", hub.token());
      Files.copy(folder.resolve("old.rrd"), offered.resolve("old.rrd"));
      Await.until(
          () ->
              hub.client().stores().stream().anyMatch(store -> store.recordingId().equals("old")));
      assertThat(
              Run.of(
                      PYTHON,
                      "-B",
                      "rerun/catalog_check.py",
                      url,
                      "my fleet",
                      "--source",
                      folder.resolve("old.rrd"))
                  .ok())
          .contains("same as the source");
      assertThat(
              Run.millrace(
                      "sql",
                      url,
                      "--recording",
                      "old",
                      "SELECT max(scalars) AS most FROM '/speed'",
                      "--format",
                      "csv")
                  .ok())
          .isEqualTo("most\n4.5\n");
      assertThatThrownBy(() -> hub.client().drop("old", hub.token()))
          .hasMessageContaining("only reads");
      Run.of(PYTHON, "-B", "rerun/catalog_sample.py", "write_many", folder.resolve("many.rrd"))
          .ok();
      Files.copy(folder.resolve("many.rrd"), offered.resolve("many.rrd"));
      Await.until(
          () ->
              hub.client().stores(RecordingChoice.ALL).stream()
                  .anyMatch(run -> run.id().isNamed("many")));
      assertThat(
              Run.of(PYTHON, "-B", "rerun/catalog_sample.py", "check", url, folder, "many")
                  .ok()
                  .lines()
                  .skip(1))
          .containsExactly("many []", "many []", "refused");
      assertThat(Run.millrace("open", hub.url, "new run", "--at", "2", "--no-viewer").ok())
          .isEqualTo(url + "/dataset/" + id + "?segment_id=new%20run#when=frame@2\n");
    }
  }
}

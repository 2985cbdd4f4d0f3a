package dev.millrace.itests.rerun;

import dev.millrace.fixtures.Await;
import dev.millrace.internal.hub.EntryIds;
import java.nio.file.Files;
import dev.millrace.itests.HubProcess;
import java.nio.file.Path;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.itests.Run;
import dev.millrace.internal.hub.StoreStatus;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

/** Rerun's own clients on the hub's catalog. */
class CatalogIT {
  private static final String PREFIX = System.getProperty("rerun", "");
  private static final String PYTHON = PREFIX + "/bin/python";

  @TempDir Path folder;

  @Test
  void runsAreTheSameFromMemoryFromDiskFromBothAndFromAFolder() throws Exception {
    assumeTrue(!PREFIX.isEmpty(), "pass -Drerun=$(itests/rerun/install) to test against the real Rerun");
    Run.of(PYTHON, "-B", "rerun/catalog_sample.py", "write", folder).ok();
    Path offered = Files.createDirectory(folder.resolve("offered"));
    String id = EntryIds.text(EntryIds.ofDataset("my fleet"));
    try (HubProcess hub = new HubProcess(folder.resolve("data"), "--no-console", "--memory-limit", "64MB", "--catalog", offered)) {
      String url = hub.url.replace("/proxy", "");
      Run.millrace("send", folder.resolve("layout.rbl"), folder.resolve("old.rrd"), folder.resolve("half.rrd"), folder.resolve("new run_1.rrd"), "--to", url).ok();
      StoreStatus half = hub.client().stores(RecordingChoice.named("half")).get(0);
      assertThat(half.memoryRows()).isBetween(1L, half.rows() - 20);
      assertThat(Run.of(PYTHON, "-B", "rerun/catalog_sample.py", "check", url, folder, "old", "half", "new run/1").ok().lines())
          .containsExactly("['half', 'new run/1', 'old'] ['limits'] True " + id, "old []", "old []", "half []", "half []", "new run/1 []", "new run/1 []", "refused");

      hub.client().drop("old", hub.token());
      Files.copy(folder.resolve("old.rrd"), offered.resolve("old.rrd"));
      Await.until(() -> hub.client().stores().stream().anyMatch(store -> store.recordingId().equals("old")));
      assertThat(Run.of(PYTHON, "-B", "rerun/catalog_check.py", url, "my fleet", "--source", folder.resolve("old.rrd")).ok()).contains("same as the source");
      assertThat(Run.millrace("sql", url, "--recording", "old", "SELECT max(scalars) AS most FROM '/speed'", "--format", "csv").ok()).isEqualTo("most\n4.5\n");
      assertThatThrownBy(() -> hub.client().drop("old", hub.token())).hasMessageContaining("only reads");
      assertThat(Run.millrace("open", hub.url, "new run/1", "--at", "2", "--no-viewer").ok()).isEqualTo(url + "/dataset/" + id + "?segment_id=new%20run%2F1#when=frame@2\n");
    }
  }
}

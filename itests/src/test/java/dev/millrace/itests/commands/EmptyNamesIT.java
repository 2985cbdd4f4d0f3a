package dev.millrace.itests.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A hub starts on a data directory in which release 0.1.0 stored empty names. */
class EmptyNamesIT {
  @TempDir Path folder;

  @Test
  void everyRowIsServedUnderAPlaceholder() throws Exception {
    Path data = folder.resolve("data");
    Run.of("cp", "-r", "journal/format-1-empty-names", data).ok();
    try (HubProcess hub = new HubProcess(data, "--no-console")) {
      assertThat(query(hub.url, "unnamed_application/robot", "frame")).contains("/application");
      assertThat(query(hub.url, "tests/one", "unnamed_timeline")).contains("/timeline");
      assertThat(query(hub.url, "tests/one", "frame")).contains("unnamed_component", "/sound");
      assertThat(hub.stop()).isZero();
    }
    Run.millrace("verify", data).ok();
  }

  private static String query(String url, String recording, String index) {
    return Run.millrace("query", url, "--recording", recording, "--index", index, "--long").ok();
  }
}

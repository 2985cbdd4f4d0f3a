package dev.millrace.itests.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.fixtures.Await;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** pyarrow, pandas and Rerun judge the conversions, Flight and the kept tables. */
class RerunTablesIT {
  private static final String PREFIX = System.getProperty("rerun", "");
  private static final String PYTHON = PREFIX + "/bin/python";

  @TempDir Path folder;

  @BeforeAll
  static void needsRerun() {
    assumeTrue(
        !PREFIX.isEmpty(), "pass -Drerun=$(itests/rerun/install) to test against the real Rerun");
  }

  @Test
  void everyContainerKeepsTheValuesThatPyarrowReads() {
    Run.of(PYTHON, "rerun/tables.py", folder).ok();
    String report =
        Run.of(
                Stream.concat(
                        Stream.of(PYTHON, "rerun/same_values.py", Run.MILLRACE),
                        Stream.of(folder.toFile().listFiles()))
                    .toArray())
            .ok();
    assertThat(report.lines()).hasSize(8).allMatch(line -> line.matches(".*: same: 3\\d cells"));
  }

  @Test
  void pyarrowAndPandasReadBackEveryTypeThatIsWritten() throws Exception {
    try (HubProcess hub =
        new HubProcess(folder.resolve("data"), "--no-console", "--memory-limit", "512MB")) {
      assertThat(Run.of(PYTHON, "rerun/written_types.py", Run.MILLRACE, folder, hub.port).ok())
          .isEqualTo("ok\n");
    }
  }

  @Test
  void pyarrowIsAFullClientAndAllOutlastsAKill() throws Exception {
    Object[] options = {"--memory-limit", "128MB", "--subscribers", "scalar-stats"};
    try (HubProcess hub = new HubProcess(folder, options)) {
      assertThat(Run.of(PYTHON, "rerun/flight_client.py", hub.port, "put").ok()).isEqualTo("ok\n");
      Await.until(() -> hub.client().status().clients().isEmpty());
      assertThat(hub.log()).doesNotContain("\tat ", "its call failed");
      hub.kill();
    }
    try (HubProcess hub = new HubProcess(folder, options)) {
      assertThat(Run.of(PYTHON, "rerun/flight_client.py", hub.port, "recovered").ok())
          .isEqualTo("ok\n");
      long before = hub.client().status().memory().tableBytes();
      assertThat(Run.millrace("query", hub.url, "--table", "../sites", "--format", "csv").ok())
          .isEqualTo("site,\"\"\na,1\nb,\na,3\n");
      Run.millrace("drop", hub.url, "../sites", "--table", "--data-dir", folder).ok();
      assertThat(hub.client().status().memory().tableBytes()).isPositive().isLessThan(before);
      assertThat(folder.resolve("tables").toFile().list()).hasSize(2);
    }
  }
}

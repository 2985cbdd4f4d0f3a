package dev.millrace.itests.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.itests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's worked analyses, on runs that Rerun's SDK has logged. */
class AnalysesIT {
  private static final String PREFIX = System.getProperty("rerun", "");
  private static final String PYTHON = PREFIX + "/bin/python";

  @TempDir Path folder;

  private String shell(String script) {
    return Run.of(
            "bash",
            "-c",
            "cd \"$0\" && PATH=$1:$PATH && { " + script + "\n} 2>&1",
            folder,
            Path.of(Run.MILLRACE.toString()).toAbsolutePath().getParent())
        .ok();
  }

  @Test
  void eachExamplePrintsWhatThePageShowsAndPandasAgrees() throws IOException {
    assumeTrue(
        !PREFIX.isEmpty(), "pass -Drerun=$(itests/rerun/install) to test against the real Rerun");
    int commands = 0;
    for (MatchResult block :
        Pattern.compile("(?s)```(python|console)\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/analyses.md")))
            .results()
            .toList()) {
      if (block.group(1).equals("python")) {
        shell(PYTHON + " " + Files.writeString(folder.resolve("example.py"), block.group(2)));
      }
      for (MatchResult example :
          Pattern.compile("(?m)^\\$ (.*\n(?:    .*\n)*)((?:[^$].*\n)*)")
              .matcher(block.group(2))
              .results()
              .toList()) {
        assertThat(shell(example.group(1))).isEqualTo(example.group(2));
        commands++;
      }
    }
    assertThat(commands).isEqualTo(6);
    assertThat(Run.of(PYTHON, "rerun/same_sql.py", Run.MILLRACE, folder.resolve("runs")).ok())
        .isEqualTo("400 4 5\n");
    Run.of(PREFIX + "/bin/rerun", "rrd", "verify", folder.resolve("runs/run-3.rrd")).ok();
  }
}

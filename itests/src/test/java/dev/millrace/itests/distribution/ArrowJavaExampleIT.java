package dev.millrace.itests.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.ApiBaseline;
import dev.millrace.itests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's program for Arrow Java runs on a plain class path, with the one flag it names. */
class ArrowJavaExampleIT {
  @Test
  void theExampleHandsOverVectorsAndGetsThemBack(@TempDir Path folder) throws IOException {
    Matcher example =
        Pattern.compile("(?s)## Arrow Java\n.*?```java\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/dataframes.md")));
    assertThat(example.find()).isTrue();
    Run run =
        Run.of(
            System.getProperty("java.home") + "/bin/java",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "-cp",
            ApiBaseline.BUILT + "/*",
            Files.writeString(folder.resolve("Drive.java"), example.group(1)),
            folder.resolve("drive.rrd"));
    assertThat(run.ok()).matches("frame\t\\S*speed\n0\t0.0\n1\t1.5\n2\t3.0\n");
  }
}

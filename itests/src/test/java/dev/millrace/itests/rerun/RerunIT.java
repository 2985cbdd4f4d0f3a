package dev.millrace.itests.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.itests.Run;
import dev.millrace.itests.formats.FooterTest;
import dev.millrace.rrd.Rrds;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The real Rerun judges what Millrace writes. It runs when the property "rerun" names its prefix.
 */
class RerunIT {
  private static final String PREFIX = System.getProperty("rerun", "");

  @TempDir Path folder;

  @BeforeAll
  static void needsRerun() {
    assumeTrue(
        !PREFIX.isEmpty(), "pass -Drerun=$(itests/rerun/install) to test against the real Rerun");
  }

  private static String python(Object... arguments) {
    return Run.of(Stream.concat(Stream.of(PREFIX + "/bin/python"), Stream.of(arguments)).toArray())
        .ok();
  }

  /** Other people's files are tried too, where they lie beside the checkout. */
  static Stream<Path> inputs() throws IOException {
    File[] samples =
        Objects.requireNonNullElse(new File("../../shared/samples/rrd").listFiles(), new File[0]);
    return Stream.concat(
        Rrds.fixtures(),
        Stream.of(samples).map(File::toPath).filter(file -> !file.toString().contains("too-old")));
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void acceptsTheOptimizedFileAndFindsTheSameRows(Path input) {
    Path output = folder.resolve("out.rrd");
    Run.millrace("optimize", input, "-o", output).ok();
    Run.of(PREFIX + "/bin/rerun", "rrd", "verify", output).ok();
    assertThat(python("rerun/same_rows.py", input, output)).startsWith("same: ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"air-traffic", "scalars", "shuffled", "clocks", "camera"})
  void andSoForASmallerRunOfEachWorkload(String name) {
    python("rerun/workloads.py", folder, name, "--scale", "0.03");
    acceptsTheOptimizedFileAndFindsTheSameRows(folder.resolve(name + ".rrd"));
  }

  @Test
  void verifiesALongRecordingOfTheJavaSdkAsItIs() {
    Path file = folder.resolve("long.rrd");
    FooterTest.logLongRecording(file);
    Run.of(PREFIX + "/bin/rerun", "rrd", "verify", file).ok();
  }

  @Test
  void andSoForTheDemo() {
    Run.millrace("demo", "--aircraft", "5", "--save", folder.resolve("demo.rrd")).ok();
    Run.of(PREFIX + "/bin/rerun", "rrd", "verify", folder.resolve("demo.rrd")).ok();
    acceptsTheOptimizedFileAndFindsTheSameRows(folder.resolve("demo.rrd"));
  }
}

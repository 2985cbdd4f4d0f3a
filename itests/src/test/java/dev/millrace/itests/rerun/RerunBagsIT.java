package dev.millrace.itests.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.itests.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rerun's own converter judges every cell that comes from MCAP, and the rosbags library the other
 * containers.
 */
class RerunBagsIT {
  private static final String PREFIX = System.getProperty("rerun", "");

  @TempDir static Path folder;

  @BeforeAll
  static void writeBags() {
    assumeTrue(
        !PREFIX.isEmpty(), "pass -Drerun=$(itests/rerun/install) to test against the real Rerun");
    Run.of(PREFIX + "/bin/python", "-B", "rerun/bag_samples.py", folder).ok();
  }

  private static Path convert(Path bag, String name, Object... options) {
    Path out = folder.resolve(name + ".rrd");
    Run.millrace(Stream.concat(Stream.of("convert", bag, "-o", out), Stream.of(options)).toArray())
        .ok();
    return out;
  }

  private static List<String> judge(String judge, Path theirs, Path ours) {
    return Run.of(PREFIX + "/bin/python", "-B", "rerun/bag_judge.py", judge, theirs, ours)
        .ok()
        .lines()
        .toList();
  }

  /** Rerun keeps odometry and scans as structs, and makes no properties of metadata. */
  @ParameterizedTest
  @ValueSource(strings = {"mcap-none/mcap-none.mcap", "foxglove.mcap"})
  void everyCellIsAsRerunConvertsIt(String name) {
    Path theirs = folder.resolve("theirs.rrd");
    Run.of(PREFIX + "/bin/rerun", "mcap", "convert", folder.resolve(name), "-o", theirs).ok();
    Path ours = convert(folder.resolve(name), "ours");
    assertThat(judge("rerun", theirs, ours))
        .filteredOn(line -> !line.matches("/(odom|scan|__properties/robot)\\b.*"))
        .singleElement()
        .asString()
        .matches("\\d{3} cells compared");
    assertThat(Run.of(PREFIX + "/bin/rerun", "rrd", "verify", ours).err()).doesNotContain("WARN");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mcap-file",
        "mcap-storage",
        "sqlite3-file",
        "sqlite3-message",
        "bz2.bag",
        "lz4.bag"
      })
  void everyFieldIsAsRosbagsReadsIt(String name) {
    Path bag = folder.resolve(name);
    assertThat(judge("rosbags", bag, convert(bag, "structs", "--import-option", "structs=true")))
        .containsExactly("150 cells compared");
  }
}

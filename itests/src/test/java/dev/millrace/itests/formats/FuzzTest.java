package dev.millrace.itests.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.Fuzz;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The fuzzers' seeds are taken, and what they once found is now data or a clear refusal. */
class FuzzTest {
  static Set<String> targets() {
    return Fuzz.TARGETS.keySet();
  }

  @ParameterizedTest
  @MethodSource("targets")
  void seedsAndPastFindings(String target) throws IOException {
    List<byte[]> seeds = Fuzz.seeds(target);
    // The tables among the protobuf seeds are refused as chunks.
    assertThat(seeds.stream().filter(seed -> Fuzz.run(Fuzz.TARGETS.get(target), seed)).count())
        .isGreaterThan(seeds.size() * 3L / 4);
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    for (File finding :
        Objects.requireNonNullElse(
            new File("findings").listFiles((unused, name) -> name.startsWith(target + "-")),
            new File[0])) {
      long before = threads.getCurrentThreadAllocatedBytes();
      Fuzz.run(Fuzz.TARGETS.get(target), Files.readAllBytes(finding.toPath()));
      assertThat(threads.getCurrentThreadAllocatedBytes() - before)
          .as("allocated for %s", finding)
          .isLessThan(64 << 20);
    }
  }
}

package dev.millrace.itests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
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
    assertThat(Fuzz.seeds(target))
        .isNotEmpty()
        .allMatch(seed -> Fuzz.run(Fuzz.TARGETS.get(target), seed));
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

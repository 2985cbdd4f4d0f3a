package dev.millrace.itests.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.Fuzz;
import java.io.File;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The fuzzers' seeds are accepted, and what they once found now gives data or a typed error. */
class FuzzTest {
  static Stream<Named<Fuzz.Target>> targets() {
    return Fuzz.TARGETS.stream().map(target -> Named.of(target.name(), target));
  }

  @ParameterizedTest
  @MethodSource("targets")
  @Timeout(60)
  void seedsAndPastFindings(Fuzz.Target target) throws Exception {
    List<byte[]> seeds = target.seeds().call();
    // A few seeds are refused on purpose, such as the tables among the protobuf messages.
    assertThat(seeds.stream().filter(seed -> Fuzz.run(target.parser(), seed)).count())
        .isGreaterThan(seeds.size() * 3L / 4);
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    for (File finding : findings()) {
      if (finding.getName().startsWith(target.name() + "-")) {
        byte[] input = Files.readAllBytes(finding.toPath());
        long before = threads.getCurrentThreadAllocatedBytes();
        Fuzz.run(target.parser(), input);
        assertThat(threads.getCurrentThreadAllocatedBytes() - before)
            .as("allocated for %s", finding)
            .isLessThan(64 << 20);
      }
    }
  }

  /** Otherwise a finding with a misspelt name would never be replayed. */
  @Test
  void eachFindingIsNamedAfterATarget() {
    assertThat(Stream.of(findings()).map(finding -> finding.getName().replaceFirst("-.*", "")))
        .isSubsetOf(Fuzz.TARGETS.stream().map(Fuzz.Target::name).toList());
  }

  private static File[] findings() {
    return new File("findings").listFiles();
  }
}

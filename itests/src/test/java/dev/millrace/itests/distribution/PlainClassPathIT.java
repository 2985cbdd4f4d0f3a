package dev.millrace.itests.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.LibraryExample;
import dev.millrace.itests.Run;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The libraries need neither OSGi nor JVM flags. */
class PlainClassPathIT {
  @Test
  void theExampleWritesReadsAndQueriesAFile(@TempDir Path folder) {
    String jars =
        Stream.of(
                "millrace-chunk",
                "millrace-api",
                "millrace-spi",
                "millrace-store",
                "millrace-query",
                "millrace-arrow-ipc",
                "millrace-rrd",
                "millrace-arrow-format",
                "flatbuffers-java",
                "lz4-java")
            .map(name -> "../launcher/target/millrace/bundles/" + name + ".jar")
            .collect(Collectors.joining(File.pathSeparator));
    Run run =
        Run.of(
            System.getProperty("java.home") + "/bin/java",
            "-cp",
            jars + File.pathSeparator + "target/test-classes",
            LibraryExample.class.getName(),
            folder.resolve("arm.rrd"));
    assertThat(run.ok()).isEqualTo("[2.0]\n0 [0.0]\n10 [1.0]\n20 [2.0]\n");
  }
}

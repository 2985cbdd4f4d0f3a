package dev.millrace.itests.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.fixtures.Await;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Temporary files go to TMPDIR, and a command that is killed leaves none. */
class TemporaryFilesIT {
  @TempDir Path temporary;
  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void killAll() {
    started.forEach(TemporaryFilesIT::kill);
  }

  private static void kill(Process process) {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  /** Starts a command whose standard input has begun a table and stays open. */
  private Process start(String line) throws IOException {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "it looks at open files in /proc");
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(Stream.of(Run.MILLRACE.toString()), Stream.of(line.split(" ")))
                    .toList())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("TMPDIR", temporary.toString());
    Process process = builder.start();
    started.add(process);
    process.getOutputStream().write("t,v\n1,2\n".getBytes(StandardCharsets.UTF_8));
    process.getOutputStream().flush();
    return process;
  }

  /** Waits until the process has a file open whose name matches, and returns the name. */
  private static String awaitOpen(Process process, String pattern) throws Exception {
    List<String> found = new ArrayList<>();
    Await.until(
        () -> {
          File[] open = new File("/proc/" + process.pid() + "/fd").listFiles();
          for (File descriptor : Objects.requireNonNullElse(open, new File[0])) {
            try {
              found.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (NoSuchFileException closedMeanwhile) {
              // The next round looks again.
            }
          }
          found.removeIf(name -> !name.matches(pattern));
          return !found.isEmpty();
        });
    return found.get(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ingest -", "demo --aircraft 20000", "bench --converters none"})
  void dataGoesToTmpdirAndDoesNotOutliveAKill(String line) throws Exception {
    Process process = start(line);
    awaitOpen(process, temporary.toRealPath() + "/millrace-.* \\(deleted\\)");
    kill(process);
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void theNextCommandRemovesTheFrameworksStorageOfAKilledOneOnly() throws Exception {
    Process killed = start("ingest -");
    Path abandoned = Path.of(awaitOpen(killed, ".*/millrace-\\w+/owner")).getParent();
    Path inUse = Path.of(awaitOpen(start("ingest -"), ".*/millrace-\\w+/owner"));
    kill(killed);
    Run.millrace("--version").ok();
    // A command of another test may have begun to remove it.
    Await.until(() -> !Files.exists(abandoned));
    assertThat(inUse).exists();
  }

  @Test
  void aTmpdirThatCannotBeWrittenIsNamed() {
    assertThat(Run.shell("echo t,v | TMPDIR=$1/missing \"$0\" ingest -", folder).failure(1))
        .contains("missing: cannot hold", "TMPDIR");
  }

  @Test
  void aCommandThatIsToldToStopLeavesNeitherItsCopyNorItsOutput() throws Exception {
    Process process = start("convert - -o out.rrd");
    awaitOpen(process, temporary.toRealPath() + "/millrace-.* \\(deleted\\)");
    assertThat(folder).isNotEmptyDirectory();
    process.toHandle().destroy();
    process.waitFor();
    assertThat(temporary).isEmptyDirectory();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aHubRemovesTheTableThatItWasWritingWhenItWasKilled() throws Exception {
    new HubProcess(folder, "--no-console").close();
    Path unfinished = Files.createDirectories(folder.resolve("tables")).resolve("unfinished.tmp");
    Files.writeString(unfinished, "half a table");
    try (HubProcess hub = new HubProcess(folder, "--no-console")) {
      assertThat(hub.directory.resolve("tables")).isEmptyDirectory();
    }
  }
}

package dev.millrace.itests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that has ended. */
public record Run(int code, String out, String err) {
  public static final Path MILLRACE =
      Path.of("../launcher/target/millrace/bin/millrace").toAbsolutePath();

  public static Run millrace(Object... arguments) {
    return of(Stream.concat(Stream.of(MILLRACE), Stream.of(arguments)).toArray());
  }

  /** A line of bash, in which {@code $0} is Millrace and {@code $1} on are the arguments. */
  public static Run shell(String line, Object... arguments) {
    return of(
        Stream.concat(
                Stream.of("bash", "-o", "pipefail", "-c", line, MILLRACE), Stream.of(arguments))
            .toArray());
  }

  public static Run of(Object... command) {
    try {
      Path out = Files.createTempFile("millrace-test", ".out");
      Path err = Files.createTempFile("millrace-test", ".err");
      ProcessBuilder builder =
          new ProcessBuilder(Stream.of(command).map(Object::toString).toList());
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        process.getOutputStream().close();
        assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("%s ends", builder.command()).isTrue();
        return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** The output of a run that must have succeeded. */
  public String ok() {
    assertThat(code).as("%s%s", out, err).isZero();
    return out;
  }

  /** The message of a run that must have failed in this way, and without a stack trace. */
  public String failure(int expected) {
    assertThat(code).as("%s%s", out, err).isEqualTo(expected);
    assertThat(err).doesNotContain("\tat ", "Exception");
    return err;
  }
}

package dev.millrace.cli;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableListener;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.InputPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The files that a command reads. */
final class Inputs {
  static final String DESCRIPTION =
      "An .rrd or .rbl file, a folder of .rrd files, a table, a ROS bag, a hub's data directory, a pipe, or - for standard input.";

  @Parameters(arity = "1..*", paramLabel = "FILE", description = DESCRIPTION)
  List<Path> files = List.of();

  /** The hub that is named instead of files, if one is. */
  @Nullable String url() {
    return url(files);
  }

  static @Nullable String url(List<Path> files) {
    return files.size() == 1
            && HubAccess.isUrl(files.get(0).toString())
            && !Files.exists(files.get(0))
        ? files.get(0).toString().replaceFirst(":/", "://")
        : null;
  }

  /**
   * Zero if any is a stream or a directory. A file that cannot be opened fails here, before any is
   * read.
   */
  static long totalBytes(List<Path> files) throws IOException {
    long total = 0;
    boolean known = true;
    for (Path file : files) {
      if (InputPaths.isStandardInput(file) || isSpecial(file)) {
        known = false;
      } else {
        try (ByteSource bytes = open(file)) {
          total += bytes.size();
        }
      }
    }
    return known ? total : 0;
  }

  /** Whether it is there, and no regular file. */
  static boolean isSpecial(Path file) {
    return Files.exists(file) && !Files.isRegularFile(file);
  }

  static ByteSource open(Path file) {
    refuseUrl(file);
    return InputPaths.open(file);
  }

  private static void refuseUrl(Path file) {
    if (HubAccess.isUrl(file.toString()) && !Files.exists(file)) {
      throw new InputException(
          file.toString().replaceFirst(":/", "://"),
          "this command reads files; `millrace export URL -o FILE` saves what a hub has");
    }
  }

  static boolean isStandardOutput(Path file) {
    return Set.of("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1").contains(file.toString());
  }

  /** Fails if writing the output would destroy an input. */
  static void requireApart(
      List<Path> files, Path output, Function<String, ParameterException> misuse)
      throws IOException {
    if (includes(files, output)) {
      throw misuse.apply("the result would replace its own input, " + output);
    }
  }

  /** Whether an output is one of the inputs, under any name. */
  static boolean includes(List<Path> files, Path output) throws IOException {
    for (Path file : files) {
      if (Files.isRegularFile(file) && Files.exists(output) && Files.isSameFile(file, output)) {
        return true;
      }
    }
    return false;
  }

  static Input read(Path file, TableOptions options, Services services, Terminal terminal) {
    refuseUrl(file);
    return Input.of(file, options, services.plugins(), terminal::warn);
  }

  /** Shows what a reader finds, and leaves bad rows to a policy. */
  static TableListener listener(Terminal terminal, DamagePolicy badRows) {
    return new TableListener(
        terminal::note, warning -> terminal.warn(String.valueOf(warning.getMessage())), badRows);
  }
}

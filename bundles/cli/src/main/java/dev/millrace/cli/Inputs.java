package dev.millrace.cli;

import dev.millrace.api.ingest.ByteSource;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Parameters;

/** The files that a command reads. */
final class Inputs {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "An .rrd or .rbl file, a pipe, or - for standard input.")
  List<Path> files = List.of();

  static ByteSource open(Path file) {
    return isStandardStream(file)
        ? ByteSource.of("standard input", new FileInputStream(FileDescriptor.in))
        : ByteSource.of(file);
  }

  static boolean isStandardStream(Path file) {
    return file.toString().equals("-");
  }
}

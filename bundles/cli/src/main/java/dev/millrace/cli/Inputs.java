package dev.millrace.cli;

import dev.millrace.api.ingest.ByteSource;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Parameters;

/** The files that a command reads. */
final class Inputs {
  static final String DESCRIPTION = "An .rrd or .rbl file, a pipe, or - for standard input.";

  @Parameters(arity = "1..*", paramLabel = "FILE", description = DESCRIPTION)
  List<Path> files = List.of();

  static ByteSource open(Path file) {
    return isStandardInput(file)
        ? ByteSource.of("standard input", new FileInputStream(FileDescriptor.in))
        : ByteSource.of(file);
  }

  static boolean isStandardInput(Path file) {
    return file.toString().equals("-");
  }

  static boolean isStandardOutput(Path file) {
    return Set.of("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1").contains(file.toString());
  }
}

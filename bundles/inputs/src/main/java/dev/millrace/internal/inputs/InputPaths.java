package dev.millrace.internal.inputs;

import dev.millrace.api.ingest.ByteSource;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a path that a user gives as an input stands for. "-" is standard input. */
public final class InputPaths {
  private InputPaths() {}

  public static ByteSource open(Path file) {
    return isStandardInput(file)
        ? ByteSource.of(name(file), new FileInputStream(FileDescriptor.in))
        : ByteSource.of(file);
  }

  /** What messages call an input. */
  public static String name(Path file) {
    return isStandardInput(file) ? "standard input" : file.toString();
  }

  public static boolean isStandardInput(Path file) {
    return file.toString().equals("-");
  }

  /**
   * Whether it is a directory, and not one of Parquet files. Opening it tells whether a hub has
   * really written it.
   */
  public static boolean isDataDirectory(Path path) {
    return Files.isDirectory(path) && PartFolder.of(path) == null;
  }
}

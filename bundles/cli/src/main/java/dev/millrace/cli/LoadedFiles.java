package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * The files that {@code serve} has put into a journal, so that a restart with the same arguments
 * does not add them again.
 */
final class LoadedFiles {
  private final Path list;

  LoadedFiles(Path directory) {
    list = directory.resolve("loaded.txt");
  }

  private static String describe(Path file) throws IOException {
    return Files.size(file)
        + " "
        + Files.getLastModifiedTime(file)
        + " "
        + file.toRealPath().toUri();
  }

  boolean has(Path file) throws IOException {
    return Files.isRegularFile(file)
        && Files.exists(list)
        && Files.readAllLines(list, ISO_8859_1).contains(describe(file));
  }

  void add(Path file) throws IOException {
    if (Files.isRegularFile(file)) {
      Files.writeString(
          list, describe(file) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }
}

package dev.millrace.importer.ros2;

import dev.millrace.api.store.InputException;
import dev.millrace.bag.bytes.Packing;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A temporary copy of a bag's file, in a folder of its own. */
final class Scratch implements Closeable {
  /** SQLite keeps a database's latest changes in files with these endings. */
  static final List<String> LOGS = List.of("-wal", "-journal");

  final Path file;
  private final Path folder;

  private Scratch() throws IOException {
    folder = Files.createTempDirectory("millrace-bag-");
    file = folder.resolve("bag");
    folder.toFile().deleteOnExit();
    Stream.of("", "-wal", "-journal", "-shm")
        .forEach(ending -> new File(file + ending).deleteOnExit());
  }

  static Scratch unpacking(Path packed) throws IOException {
    try (InputStream in = Packing.ZSTD.open(Files.newInputStream(packed))) {
      return of(packed.toString(), in, null);
    }
  }

  /**
   * Copies a file's content. If the original's path is given, SQLite's logs beside it are copied
   * too.
   */
  static Scratch of(String name, InputStream content, @Nullable Path original) throws IOException {
    Scratch scratch = new Scratch();
    try {
      Files.copy(content, scratch.file);
      for (String ending : LOGS) {
        if (original != null && Files.exists(Path.of(original + ending))) {
          try (InputStream log = Files.newInputStream(Path.of(original + ending))) {
            Files.copy(log, Path.of(scratch.file + ending));
          }
        }
      }
      return scratch;
    } catch (IOException e) {
      scratch.close();
      throw new InputException(
          name,
          "cannot be unpacked or copied into "
              + scratch.folder.getParent()
              + ": "
              + InputException.describe(e));
    }
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path own : files.toList()) {
        Files.delete(own);
      }
    }
    Files.delete(folder);
  }
}

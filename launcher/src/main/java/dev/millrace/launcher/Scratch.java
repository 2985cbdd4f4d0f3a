package dev.millrace.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.SplittableRandom;

/** The framework's storage: a directory of this process alone, removed when it ends. */
final class Scratch {
  private Scratch() {}

  /**
   * Creates the directory, on a RAM disk if there is one, since Felix writes a few small files per
   * bundle. Its name comes from the clock, because the JDK's temporary names must first seed a
   * secure generator, which slows the start.
   */
  static Path create() throws IOException {
    Path memory = Path.of("/dev/shm");
    Path parent = Files.isWritable(memory) ? memory : Path.of(System.getProperty("java.io.tmpdir"));
    Path directory =
        parent.resolve(
            "millrace-" + Long.toHexString(new SplittableRandom(System.nanoTime()).nextLong()));

    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectory(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectory(directory);
    }
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> delete(directory.toFile()), "millrace-cleanup"));
    return directory;
  }

  private static void delete(File file) {
    if (!file.delete()) {
      for (File child : Objects.requireNonNullElse(file.listFiles(), new File[0])) {
        delete(child);
      }
      file.delete();
    }
  }
}

package dev.millrace.access;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes the files of a data directory that only the directory's owner may read. */
final class SecretFiles {
  private SecretFiles() {}

  /** Replaces a file in one step. Once this returns, the new content survives a power cut. */
  static void replace(Path directory, String name, byte[] content) throws IOException {
    // A temporary file is created with permissions for its owner alone.
    Path temporary = Files.createTempFile(directory, name, ".tmp");
    try {
      Files.write(temporary, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      giveToOwner(temporary, directory);
      Files.move(temporary, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    try (FileChannel folder = FileChannel.open(directory)) {
      folder.force(true);
    }
  }

  /** Otherwise a hub could not read a file that root has written for it. */
  static void giveToOwner(Path file, Path directory) throws IOException {
    if (Files.getOwner(file).getName().equals("root")) {
      Files.setOwner(file, Files.getOwner(directory));
    }
  }
}

package dev.millrace.journal.directory;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** The calls that make data outlast a power cut. Tests watch them, to learn what would be left. */
public interface Disk {
  Disk REAL = new Disk() {};

  default void sync(Path file, FileChannel channel) throws IOException {
    channel.force(false);
  }

  /** Makes the directory's new and renamed files last. */
  default void syncDirectory(Path directory) throws IOException {
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel channel = FileChannel.open(directory)) {
        channel.force(true);
      }
    }
  }

  /** Writes some of the bytes. */
  default void write(FileChannel channel, ByteBuffer bytes, long position) throws IOException {
    channel.write(bytes, position);
  }

  default long totalBytes(Path directory) {
    return directory.toFile().getTotalSpace();
  }

  default long freeBytes(Path directory) {
    return directory.toFile().getUsableSpace();
  }
}

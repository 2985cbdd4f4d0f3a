package dev.millrace.journal;

import dev.millrace.api.ingest.ByteSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file of the hub's own directory, which is opened anew for each read. That is safe because the
 * file is pinned, and it lets a reading have any number of files without a descriptor for each.
 */
record PinnedFile(Path path, String name) implements ByteSource {
  PinnedFile(Path path) {
    this(path, path.toString());
  }

  @Override
  public long size() throws IOException {
    return Files.size(path);
  }

  @Override
  public int read(long position, byte[] target, int at, int length) throws IOException {
    try (ByteSource file = ByteSource.of(name, path)) {
      return file.read(position, target, at, length);
    }
  }

  @Override
  public void close() {}
}

package dev.millrace.internal.bench;

import dev.millrace.api.ingest.ByteSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Files that are ingested at once, each as a source of its own. They stay open until the process
 * ends.
 */
public record Workload(String name, List<ByteSource> files, long bytes) {
  public static Workload of(List<Path> files) throws IOException {
    return of(
        files.stream()
            .map(file -> String.valueOf(file.getFileName()))
            .collect(Collectors.joining(" + ")),
        files.stream()
            .map(file -> Files.isDirectory(file) ? new Folder(file) : ByteSource.of(file))
            .toList());
  }

  public static Workload of(String name, List<ByteSource> files) throws IOException {
    long bytes = 0;
    for (ByteSource file : files) {
      bytes += file.size();
    }
    return new Workload(name, files, bytes);
  }

  /** A folder that is one input. It has the size of its files, and no bytes of its own. */
  public record Folder(Path path) implements ByteSource {
    @Override
    public String name() {
      return path.toString();
    }

    @Override
    public long size() throws IOException {
      try (Stream<Path> files = Files.list(path)) {
        return files.mapToLong(file -> file.toFile().length()).sum();
      }
    }

    @Override
    public int read(long position, byte[] target, int at, int length) {
      return -1;
    }

    @Override
    public void close() {}
  }
}

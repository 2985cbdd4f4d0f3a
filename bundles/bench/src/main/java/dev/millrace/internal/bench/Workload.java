package dev.millrace.internal.bench;

import dev.millrace.api.ingest.ByteSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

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
        files.stream().map(ByteSource::of).toList());
  }

  public static Workload of(String name, List<ByteSource> files) throws IOException {
    long bytes = 0;
    for (ByteSource file : files) {
      bytes += file.size();
    }
    return new Workload(name, files, bytes);
  }
}

package dev.millrace.cli.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Files that are ingested at once, each as a source of its own. */
public record Workload(String name, List<Path> files, long bytes) {
  public static Workload of(List<Path> files) throws IOException {
    return of(
        files.stream()
            .map(file -> String.valueOf(file.getFileName()))
            .collect(Collectors.joining(" + ")),
        files);
  }

  public static Workload of(String name, List<Path> files) throws IOException {
    long bytes = 0;
    for (Path file : files) {
      bytes += Files.size(file);
    }
    return new Workload(name, files, bytes);
  }
}

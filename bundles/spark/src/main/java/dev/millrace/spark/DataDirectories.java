package dev.millrace.spark;

import dev.millrace.journal.directory.Manifest;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;

/** Tells a hub's data directory from any other. */
public final class DataDirectories {
  private DataDirectories() {}

  /** Other programs write a manifest.json too, so it must have the company of a hub's files. */
  public static boolean isOne(List<FileStatus> children) {
    List<String> names = children.stream().map(child -> child.getPath().getName()).toList();
    return names.contains(Manifest.FILE)
        && names.stream()
            .anyMatch(
                name -> name.matches("(segment|recording|checkpoint)-[0-9-]+\\.rrd|admin-token"));
  }
}

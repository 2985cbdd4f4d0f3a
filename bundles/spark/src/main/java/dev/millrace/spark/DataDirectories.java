package dev.millrace.spark;

import dev.millrace.journal.directory.Manifest;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;

/** Recognises a hub's data directory by the names of its files. */
public final class DataDirectories {
  private DataDirectories() {}

  /** Other programs write a manifest.json too, so another of a hub's files must be beside it. */
  public static boolean isDataDirectory(List<FileStatus> children) {
    List<String> names = children.stream().map(child -> child.getPath().getName()).toList();
    return names.contains(Manifest.FILE)
        && names.stream()
            .anyMatch(
                name -> name.matches("(segment|recording|checkpoint)-[0-9-]+\\.rrd|admin-token"));
  }
}

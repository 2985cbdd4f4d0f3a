package dev.millrace.spark.read;

import dev.millrace.api.store.InputException;
import dev.millrace.spark.DataDirectories;
import dev.millrace.spark.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finds the files behind paths, globs, directories and hubs' data directories. */
final class InputFiles {
  private final Configuration hadoop;

  private InputFiles(Configuration hadoop) {
    this.hadoop = hadoop;
  }

  /** Each once, in the order of their names. */
  static List<InputFile> list(List<String> paths, Configuration hadoop) {
    InputFiles finder = new InputFiles(hadoop);
    Map<String, InputFile> files = new TreeMap<>();
    paths.forEach(path -> finder.match(path).forEach(file -> files.put(file.path(), file)));
    // A directory stands for its own files, some of whose rows may have been dropped.
    files
        .values()
        .removeIf(
            file ->
                !file.isDirectory()
                    && files.containsKey(new Path(file.path()).getParent().toString()));
    if (files.isEmpty()) {
      throw new InputException(String.join(", ", paths), "there is no .rrd file in it");
    }
    return List.copyOf(files.values());
  }

  private List<InputFile> match(String pattern) {
    try {
      Path path = new Path(pattern);
      FileSystem system = Options.fileSystem(path, hadoop);
      List<FileStatus> found = glob(system, system.makeQualified(path));
      if (found.isEmpty()) {
        throw new InputException(pattern, "no such file or directory");
      }
      return found.parallelStream().flatMap(status -> expand(system, status)).toList();
    } catch (IOException e) {
      throw new InputException(pattern, InputException.describe(e));
    }
  }

  /** Hadoop's own search fails on a name with a colon, as one with a time of day has. */
  private static List<FileStatus> glob(FileSystem system, Path path) throws IOException {
    if (system.exists(path)) {
      return List.of(system.getFileStatus(path));
    } else if (path.getParent() == null) {
      return List.of();
    }
    org.apache.hadoop.fs.GlobFilter pattern = new org.apache.hadoop.fs.GlobFilter(path.getName());
    List<FileStatus> found = new ArrayList<>();
    for (FileStatus parent : glob(system, path.getParent())) {
      if (parent.isDirectory()) {
        Stream.of(system.listStatus(parent.getPath(), pattern))
            .filter(
                child ->
                    path.getName().endsWith("*")
                        ? isWanted(child)
                        : !pattern.hasPattern() || !isHidden(child))
            .forEach(found::add);
      }
    }
    return found;
  }

  private static boolean isHidden(FileStatus status) {
    return status.getPath().getName().matches("(?s)[._].*");
  }

  private static boolean isWanted(FileStatus status) {
    return !isHidden(status)
        && (status.isDirectory()
            || status.getPath().getName().toLowerCase(Locale.ROOT).endsWith(".rrd"));
  }

  private Stream<InputFile> expand(FileSystem system, FileStatus status) {
    if (!status.isDirectory()) {
      return Stream.of(new InputFile(status.getPath().toString(), status.getLen(), false));
    }
    try {
      List<FileStatus> children = List.of(system.listStatus(status.getPath()));
      return (DataDirectories.isOne(children)
              ? List.of(
                  new InputFile(
                      status.getPath().toString(),
                      children.stream().mapToLong(FileStatus::getLen).sum(),
                      true))
              : children.parallelStream()
                  .filter(InputFiles::isWanted)
                  .flatMap(child -> expand(system, child))
                  .toList())
          .stream();
    } catch (IOException e) {
      throw new InputException(status.getPath().toString(), InputException.describe(e));
    }
  }
}

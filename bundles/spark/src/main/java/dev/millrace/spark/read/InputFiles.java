package dev.millrace.spark.read;

import dev.millrace.api.store.InputException;
import dev.millrace.spark.DataDirectories;
import dev.millrace.spark.Options;
import java.io.FileNotFoundException;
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

  /** Lists each input once, sorted by path. */
  static List<InputFile> list(List<String> paths, Configuration hadoop) {
    InputFiles finder = new InputFiles(hadoop);
    Map<String, InputFile> files = new TreeMap<>();
    paths.forEach(path -> finder.match(path).forEach(file -> files.put(file.path(), file)));
    // A data directory's segments are read only through its manifest, which hides dropped rows.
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

  /** Expands a pattern. Hadoop's own glob fails on a name with a colon, such as 12:00.rrd. */
  private static List<FileStatus> glob(FileSystem system, Path path) throws IOException {
    try {
      return List.of(system.getFileStatus(path));
    } catch (FileNotFoundException e) {
      return path.getParent() == null ? List.of() : matchName(system, path);
    }
  }

  /** Treats the last name of the path as a pattern. */
  private static List<FileStatus> matchName(FileSystem system, Path path) throws IOException {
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
      return (DataDirectories.isDataDirectory(children)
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

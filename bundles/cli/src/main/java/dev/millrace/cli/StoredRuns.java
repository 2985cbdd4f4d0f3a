package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.InputException;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.inputs.IndexedFiles;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The recordings of .rrd files, folders of them and data directories, for the commands that load
 * nothing.
 */
final class StoredRuns implements AutoCloseable {
  static final String DESCRIPTION =
      "A hub's URL, its data directory, a folder of .rrd files, or such files. Default: "
          + HubClients.DEFAULT_URL
          + ".";

  final List<Path> directories;
  final IndexedFiles files;
  final Recordings recordings;
  private final List<Shelf> shelves = new ArrayList<>();

  StoredRuns(List<Path> given, DamagePolicy onDamage, Services services, Terminal terminal)
      throws IOException {
    List<Path> inputs = InputPaths.withFoldersOpened(given).stream().distinct().toList();
    directories = inputs.stream().filter(Files::isDirectory).toList();
    List<Path> plain = inputs.stream().filter(input -> !Files.isDirectory(input)).toList();
    for (Path file : plain) {
      if (!IndexedFiles.takes(file)) {
        Inputs.totalBytes(List.of(file));
        throw new InputException(
            file.toString(),
            "this command takes only plain .rrd files; `millrace convert` makes one of a table or of a gzipped file");
      }
    }
    files =
        new IndexedFiles(
            plain, onDamage, problem -> terminal.warn(String.valueOf(problem.getMessage())));
    shelves.add(files);
    directories.forEach(directory -> shelves.add(services.journals().shelf(directory, onDamage)));
    recordings =
        new MergedRecordings(shelves, ReadingMemory.about(Runtime.getRuntime().maxMemory() / 4));
  }

  /**
   * The hub that some sources name, which is the default one if there are none. Null if they are
   * paths.
   */
  static @Nullable String url(List<String> sources) {
    return sources.isEmpty()
        ? HubClients.DEFAULT_URL
        : sources.size() == 1 && HubAccess.isUrl(sources.get(0)) ? sources.get(0) : null;
  }

  static List<Path> paths(List<String> sources) {
    return sources.stream().map(Path::of).toList();
  }

  @Override
  public void close() {
    shelves.forEach(Shelf::close);
  }
}

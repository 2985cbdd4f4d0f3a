package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.InputException;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.inputs.ImportedFiles;
import dev.millrace.internal.inputs.IndexedFiles;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The recordings in .rrd files, folders of them, bags and data directories, for the commands that
 * read them from disk and load nothing into the store.
 */
final class StoredRuns implements AutoCloseable {
  static final String DESCRIPTION =
      "SOURCE is a hub's URL, or any number of data directories, .rrd files, folders of .rrd files"
          + " and ROS bags. Default: "
          + HubClients.DEFAULT_URL
          + ".";

  final List<Path> directories;
  final IndexedFiles files;
  final Recordings recordings;
  private final ImportedFiles imported = new ImportedFiles();
  private final List<Shelf> shelves = new ArrayList<>();

  StoredRuns(List<Path> given, DamagePolicy onDamage, Services services, Terminal terminal)
      throws IOException {
    List<Path> inputs =
        InputPaths.withFoldersOpened(given, services.plugins()).stream().distinct().toList();
    Consumer<InputException> warnings =
        problem -> terminal.warn(String.valueOf(problem.getMessage()));
    directories = inputs.stream().filter(InputPaths::isDataDirectory).toList();
    List<Path> plain = inputs.stream().filter(IndexedFiles::takes).toList();
    for (Path other :
        inputs.stream()
            .filter(Predicate.not(Set.copyOf(plain)::contains))
            .filter(path -> !directories.contains(path))
            .toList()) {
      try (Input input = Inputs.read(other, new TableOptions(), services, terminal)) {
        if (!input.isImported()) {
          throw new InputException(
              other.toString(),
              "this command takes only plain .rrd files and bags; `millrace convert` makes an .rrd file of a table or of a gzipped file");
        }
        shelves.add(imported.add(input, onDamage, warnings));
      }
    }
    files = new IndexedFiles(plain, onDamage, warnings);
    shelves.add(files);
    directories.forEach(directory -> shelves.add(services.journals().shelf(directory, onDamage)));
    recordings =
        new MergedRecordings(shelves, ReadingMemory.about(Runtime.getRuntime().maxMemory() / 4));
  }

  /**
   * The URL of the hub that the sources name, or of the default hub if there are no sources. Null
   * if they are paths.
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
    imported.close();
  }
}

package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.inputs.IndexedFiles;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Tags and drops stored recordings, in a running hub, a data directory or .rrd files. */
interface RunEditor extends AutoCloseable {
  String SOURCE_DESCRIPTION =
      "SOURCE is a hub's URL, the data directory of a hub that is not running, or any number of"
          + " .rrd files and folders of them. Default: "
          + HubClients.DEFAULT_URL
          + ".";

  /** Hears of each recording when it is gone, since a later one may fail. */
  @FunctionalInterface
  interface Progress {
    void dropped(StoreId recording) throws IOException;
  }

  List<StoreStatus> stores(RecordingChoice choice) throws InterruptedException;

  void tag(List<StoreId> recordings, List<String> properties)
      throws IOException, InterruptedException;

  void drop(List<StoreId> recordings, Progress progress) throws IOException, InterruptedException;

  /**
   * Drops the entities that some rules match, and returns their number for each recording that had
   * any, by its full name. It fails if no recording had any.
   */
  Map<String, Integer> drop(List<StoreId> recordings, List<String> contents)
      throws IOException, InterruptedException;

  @Override
  void close();

  /**
   * Counts the leading arguments that are sources, and not names of recordings.
   *
   * @param leaveOne whether the last argument must be a recording, even if a folder has that name
   */
  static int countSources(List<String> words, boolean leaveOne) {
    if (!words.isEmpty() && HubAccess.isUrl(words.get(0))) {
      return 1;
    }
    int count = 0;
    while (count < words.size() - (leaveOne ? 1 : 0) && isSource(Path.of(words.get(count)))) {
      count++;
    }
    return count;
  }

  private static boolean isSource(Path path) {
    return Files.isDirectory(path) || (InputPaths.isNamedLikeRecording(path) && Files.exists(path));
  }

  /**
   * Opens the editor that suits the sources.
   *
   * @param token gives the admin token, which is needed only to drop from a running hub
   */
  static RunEditor open(
      List<String> sources,
      HubAccess access,
      Function<HubClient, String> token,
      Services services,
      Terminal terminal)
      throws IOException, InterruptedException {
    String url = StoredRuns.url(sources);
    if (url != null) {
      return new HubEditor(access.connect(url, services), token);
    }
    access.refuseWithoutHub();
    List<Path> paths = InputPaths.withFoldersOpened(StoredRuns.paths(sources), services.plugins());
    for (Path path : paths) {
      // A hub that was started in any other folder, such as a ROS bag's, would take it over.
      if (!InputPaths.isDataDirectory(path) && !IndexedFiles.takes(path)) {
        throw new InputException(
            path.toString(),
            "only plain .rrd files, folders of them and a hub's data directory can be changed; `millrace convert` makes an .rrd file of a bag, a table or a gzipped file");
      }
    }
    if (paths.stream().noneMatch(Files::isDirectory)) {
      return new FileEditor(new StoredRuns(paths, DamagePolicy.STOP, services, terminal));
    }
    if (paths.size() > 1) {
      throw new QueryException(
          "a hub's data directory cannot be changed together with other files; give it as the only SOURCE");
    }
    return new DirectoryEditor(paths.get(0), services, terminal);
  }

  /** Finds the chosen recordings. Fails if an exact name, as opposed to a pattern, fits several. */
  default List<StoreStatus> choose(RecordingChoice choice) throws InterruptedException {
    List<StoreStatus> chosen = stores(choice);
    for (String name : choice.names()) {
      List<String> named =
          chosen.stream()
              .map(StoreStatus::id)
              .filter(id -> id.isNamed(name))
              .map(StoreId::toString)
              .distinct()
              .sorted()
              .toList();
      if (named.size() > 1) {
        throw new QueryException(
            "'" + name + "' could be " + String.join(" or ", named) + "; give APPLICATION/ID");
      }
    }
    return chosen;
  }
}

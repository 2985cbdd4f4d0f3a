package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.inputs.IndexedFiles;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Changes stored recordings, wherever they are. */
interface RunEditor extends AutoCloseable {
  List<StoreStatus> stores(RecordingChoice choice) throws InterruptedException;

  void tag(List<StoreId> recordings, List<String> properties)
      throws IOException, InterruptedException;

  void drop(StoreId recording) throws IOException, InterruptedException;

  /** Drops the entities that some rules match, and says how many they were. */
  int drop(StoreId recording, List<String> contents) throws IOException, InterruptedException;

  @Override
  void close();

  /** How many of a command's first words are its sources, and not the names of recordings. */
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

  /** The token is for a hub's drops. */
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
    List<Path> paths = InputPaths.withFoldersOpened(StoredRuns.paths(sources));
    if (paths.stream().noneMatch(Files::isDirectory)) {
      paths.stream()
          .filter(path -> !IndexedFiles.takes(path))
          .findAny()
          .ifPresent(
              path -> {
                throw new InputException(
                    path.toString(),
                    "only plain .rrd files can be changed; `millrace convert` makes one");
              });
      return new FileEditor(new StoredRuns(paths, DamagePolicy.STOP, services, terminal));
    }
    if (paths.size() > 1) {
      throw new QueryException(
          "a hub's data directory is changed by itself, and not together with other files");
    }
    return new DirectoryEditor(paths.get(0), services, terminal);
  }

  /** Finds the chosen recordings. A name that is given outright must not fit several. */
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

package dev.millrace.internal.inputs;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.InputException;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Runs;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.query.CatalogTable;
import dev.millrace.internal.query.Chooser;
import dev.millrace.internal.query.Requests;
import dev.millrace.ipc.ArrowIpcReader;
import dev.millrace.query.QueryException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Answers requests from local files and data directories, through the same interface as a hub's
 * client.
 */
public final class LocalRuns implements Runs {
  private final Recordings recordings;
  private final DamagePolicy onDamage;
  private final Subscriptions subscriptions;
  private final List<Path> directories;
  private final Runnable onClose;

  /**
   * Creates the service. The directories are hubs' data directories, whose kept tables it offers
   * too.
   */
  public LocalRuns(
      Recordings recordings,
      DamagePolicy onDamage,
      Subscriptions subscriptions,
      List<Path> directories,
      Runnable onClose) {
    this.recordings = recordings;
    this.onDamage = onDamage;
    this.subscriptions = subscriptions;
    this.directories = List.copyOf(directories);
    this.onClose = onClose;
  }

  @Override
  public List<StoreStatus> stores(RecordingChoice choice) {
    return describe(choice, recordings);
  }

  /** As {@link Runs#stores}, for recordings that lie on disk. */
  public static List<StoreStatus> describe(RecordingChoice choice, Recordings recordings) {
    return Chooser.list(choice, recordings).stream()
        .map(whole -> StoreStatus.of(whole, null, whole.rows(), false))
        .toList();
  }

  @Override
  public List<String> entities(RecordingChoice choice) {
    return Chooser.entities(choice, recordings);
  }

  @Override
  public QueryResult query(QueryRequest request) {
    return Requests.run(
        request, recordings, id -> recordings.open(id, onDamage), UnaryOperator.identity());
  }

  @Override
  public List<String> tableNames() {
    return Stream.of(List.of(CatalogTable.NAME), List.copyOf(kept().keySet()), subscribers())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private List<String> subscribers() {
    return subscriptions.subscribers().stream().map(SubscriberStatus::name).toList();
  }

  private Map<String, Path> kept() {
    return keptIn(directories);
  }

  /** By name, the files of the tables that some data directories keep. */
  public static Map<String, Path> keptIn(List<Path> directories) {
    Map<String, Path> files = new TreeMap<>();
    for (Path directory : directories) {
      for (File file :
          Objects.requireNonNullElse(
              directory
                  .resolve(TableStore.FOLDER)
                  .toFile()
                  .listFiles((folder, name) -> name.endsWith(".arrows")),
              new File[0])) {
        files.put(
            read(
                file.toPath(),
                table ->
                    table.schema().metadata().getOrDefault(TableStore.NAME_KEY, file.getName())),
            file.toPath());
      }
    }
    return files;
  }

  /** A kept table as it was sent. */
  public static Table readKept(Path file) {
    return read(
        file,
        stored -> {
          Map<String, String> metadata = new HashMap<>(stored.schema().metadata());
          metadata.remove(TableStore.NAME_KEY);
          return Table.of(stored.withMetadata(metadata));
        });
  }

  private static <T> T read(Path file, Function<TableReader, T> use) {
    try (ByteSource bytes = ByteSource.of(file)) {
      return use.apply(new ArrowIpcReader(bytes, ArrowIpcReader.UNCOMPRESSED));
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
  }

  @Override
  public QueryResult table(String name, Map<String, String> options) throws InterruptedException {
    if (subscribers().contains(name)) {
      return QueryResult.of(subscriptions.table(name, options).toTable().reader());
    }
    Map<String, Path> kept = kept();
    Path file = kept.get(name);
    if (file == null && !name.equals(CatalogTable.NAME)) {
      throw new QueryException(
          "unknown table '"
              + name
              + "'; "
              + QueryException.describe("table", tableNames())
              + ". To read a subscriber's table, start the subscriber with ‹subscribers›");
    } else if (!options.isEmpty()) {
      throw new QueryException(
          "table '" + name + "' takes no options; only a subscriber's table does");
    } else if (file != null) {
      return QueryResult.of(readKept(file).reader());
    }
    CatalogTable catalog = new CatalogTable(stores(RecordingChoice.ALL));
    kept.forEach((table, path) -> catalog.add("table", table, null, path.toFile().length(), null));
    subscribers().forEach(subscriber -> catalog.add("subscriber", subscriber, null, null, null));
    return QueryResult.of(catalog.build().reader());
  }

  @Override
  public void close() {
    onClose.run();
  }
}

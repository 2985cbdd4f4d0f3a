package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.Runs;
import dev.millrace.internal.inputs.FooterFiles;
import dev.millrace.internal.inputs.IndexedFiles;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.internal.inputs.LocalRuns;
import dev.millrace.internal.inputs.Spill;
import dev.millrace.internal.inputs.WholeFiles;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The recordings in a command's inputs. Data directories are read from disk as needed, and so are
 * some large files that have a footer. All other files are loaded into the store.
 */
final class Sources implements AutoCloseable {
  private final Loader.Report report;
  private final Snapshot snapshot;
  private final List<Shelf> shelves = new ArrayList<>();
  private final Recordings recordings;
  private final DamagePolicy onDamage;
  private final FooterFiles large = new FooterFiles();
  private final WholeFiles whole = new WholeFiles();
  private final boolean readsWhole;
  private final List<Path> directories;
  private final long startNanos = System.nanoTime();
  private final @Nullable Spill spill;

  /**
   * Opens the inputs. If any subscriber runs, all rows pass through the store, since subscribers
   * see nothing else. With --shell, the rows also stay there.
   *
   * @param bounds the memory limit, beyond which data goes to temporary files; null for no limit
   */
  Sources(
      List<Path> inputs,
      Loader loader,
      FooterFiles.@Nullable Bounded bounds,
      Services services,
      Terminal terminal)
      throws IOException, InterruptedException {
    this(inputs, loader, bounds, false, services, terminal);
  }

  /**
   * With {@code byIndexes}, every recording is read through its footer, for a command that needs
   * little of each.
   */
  Sources(
      List<Path> given,
      Loader loader,
      FooterFiles.@Nullable Bounded bounds,
      boolean byIndexes,
      Services services,
      Terminal terminal)
      throws IOException, InterruptedException {
    List<Path> inputs = InputPaths.withFoldersOpened(given, services.plugins());

    loader.prepare(services);
    boolean watched = loader.shell || !services.subscriptions().subscribers().isEmpty();
    FooterFiles.Bounded bounded = loader.shell ? null : bounds;
    onDamage = loader.damage.policy(terminal);
    Set<Path> indexed =
        byIndexes && !watched && !loader.tunesPipeline()
            ? inputs.stream()
                .filter(IndexedFiles::takes)
                .collect(Collectors.toCollection(LinkedHashSet::new))
            : Set.of();
    if (!indexed.isEmpty()) {
      shelves.add(
          new IndexedFiles(
              List.copyOf(indexed),
              onDamage,
              problem -> terminal.warn(String.valueOf(problem.getMessage()))));
    }
    directories = inputs.stream().filter(InputPaths::isDataDirectory).toList();
    readsWhole =
        indexed.isEmpty()
            && !watched
            && !loader.tunesPipeline()
            && !loader.damage.continueOnError
            && (bounded == null || bounded.timeline() == null)
            && whole.open(inputs, onDamage);
    if (readsWhole) {
      shelves.add(whole.shelf());
    }
    List<Path> files = new ArrayList<>();
    for (Path input : readsWhole ? List.<Path>of() : inputs) {
      if (indexed.contains(input)) {
        continue;
      }
      if (directories.contains(input) && !watched) {
        shelves.add(services.journals().shelf(input, onDamage));
      } else if (watched
          || bounded == null
          || large.open(input, bounded, onDamage).map(shelves::add).isEmpty()) {
        files.add(input);
      }
    }
    if (!watched && directories.size() == inputs.size()) {
      loader
          .given()
          .refuse(
              List.of("--strategy", "--workers", "--queue-capacity"),
              "on a data directory, which is read from disk and not loaded into memory");
    }
    spill =
        bounded == null
            ? null
            : new Spill(
                services.ingestor(),
                services.subscriptions(),
                bounded.memoryBytes(),
                bounded.timeline());
    report =
        spill == null
            ? loader.load(files, services, terminal)
            : loader.load(files, spill::ingest, services, terminal);
    shelves.addAll(spill == null ? List.of() : spill.finish());
    snapshot = services.store().snapshot();
    shelves.add(Shelf.of(snapshot.stores(), Holding.Repeats.NONE));
    long memoryBytes = bounded == null ? Runtime.getRuntime().maxMemory() : bounded.memoryBytes();
    recordings =
        new MergedRecordings(
            shelves,
            readsWhole
                ? ReadingMemory.forOnePass()
                : !indexed.isEmpty()
                    ? ReadingMemory.withoutCache(memoryBytes / 2)
                    : ReadingMemory.about(memoryBytes / 2));
  }

  /**
   * The loader's report, plus the damage that was met since, in files that are read through their
   * footers.
   */
  Loader.Report report(DamageOption damage) {
    if (readsWhole) {
      return new Loader.Report(
          damage.including(new IngestStats(whole.messages(), 0, 0, 0, 0, 0, 0)),
          report.strategy(),
          whole.bytes(),
          0,
          (double) (System.nanoTime() - startNanos) / 1e9);
    }
    return new Loader.Report(
        damage.including(report.stats()),
        report.strategy(),
        report.inputBytes(),
        report.warnings(),
        report.seconds());
  }

  long storeBytes() {
    return readsWhole ? ids().stream().mapToLong(whole::storeBytes).sum() : snapshot.bytes();
  }

  /**
   * The memory that one recording takes in the store; 0 if it stays on disk and is read only in
   * part.
   */
  long storeBytes(StoreId id) {
    StoreView loaded = snapshot.store(id);
    return readsWhole ? whole.storeBytes(id) : loaded == null ? 0 : loaded.bytes();
  }

  Recordings recordings() {
    return recordings;
  }

  /**
   * Offers the recordings through the interface that a hub's client has. Closing the result closes
   * these sources.
   */
  Runs asRuns(Services services) {
    return new LocalRuns(
        recordings,
        onDamage,
        services.subscriptions(),
        directories,
        () -> {
          try {
            close();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  List<StoreId> ids() {
    return recordings.ids();
  }

  /** Does something with a recording. */
  @FunctionalInterface
  interface Use {
    void accept(Reading recording) throws IOException;
  }

  /**
   * Opens these stores one after the other. A store that a running hub has dropped in the meantime
   * is skipped.
   */
  void forEach(List<StoreId> ids, Use use) throws IOException {
    for (StoreId id : ids) {
      try (Reading recording = recordings.open(id, onDamage)) {
        if (recording != null) {
          use.accept(recording);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    shelves.forEach(Shelf::close);
    large.close();
    whole.close();
    if (spill != null) {
      spill.close();
    }
  }
}

package dev.millrace.cli;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.EntityPath;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.query.TimeOrder;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.rrd.RrdFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a command reads from. Data directories stay on disk, and so may large files with a footer.
 * The other files are loaded into the store.
 */
final class Sources implements AutoCloseable {
  /** Below this, loading a file takes no time worth saving, and checks all of it. */
  private static final long LARGE_FILE_BYTES = 32 << 20;

  /**
   * A footer that is more of its file than this lists small chunks, which load faster in parallel.
   */
  private static final int FOOTER_SHARE = 200;

  /** About how much larger data is in memory than in a file. */
  private static final int UNPACKED = 4;

  /**
   * How a command reads that can do with less memory than its input takes.
   *
   * @param timeline that of a query, which reads only what it needs; null to read everything,
   *     entity by entity
   */
  record Bounded(long memoryBytes, @Nullable String timeline, Predicate<EntityPath> entities) {}

  private final Loader.Report report;
  private final Snapshot snapshot;
  private final List<Shelf> shelves = new ArrayList<>();
  private final Recordings recordings;
  private final DamagePolicy onDamage;
  private final List<ByteSource> opened = new ArrayList<>();
  private final @Nullable Spill spill;

  /**
   * Subscribers see only the store, so for them all rows pass through it. For the shell they also
   * stay there.
   */
  Sources(
      List<Path> inputs,
      Loader loader,
      @Nullable Bounded bounds,
      Services services,
      Terminal terminal)
      throws IOException, InterruptedException {

    loader.prepare(services);
    boolean watched = loader.shell || !services.subscriptions().subscribers().isEmpty();
    Bounded bounded = loader.shell ? null : bounds;
    onDamage = loader.damage.policy(terminal);
    List<Path> files = new ArrayList<>();
    for (Path input : inputs) {
      if (Files.isDirectory(input) && !watched) {
        shelves.add(services.journals().shelf(input, onDamage));
      } else if (watched || bounded == null || !index(input, bounded)) {
        files.add(input);
      }
    }
    if (!watched && inputs.stream().allMatch(Files::isDirectory)) {
      loader
          .given()
          .refuse(
              List.of("--strategy", "--workers", "--queue-capacity"),
              "on a data directory, which is read where it lies");
    }
    spill = bounded == null ? null : new Spill(services, bounded.memoryBytes, bounded.timeline);
    report =
        spill == null
            ? loader.load(files, services, terminal)
            : loader.load(files, spill, services, terminal);
    shelves.addAll(spill == null ? List.of() : spill.finish());
    snapshot = services.store().snapshot();
    shelves.add(Shelf.of(snapshot.stores(), Holding.Repeats.NONE));
    long memoryBytes = bounded == null ? Runtime.getRuntime().maxMemory() : bounded.memoryBytes;
    recordings = new MergedRecordings(shelves, ReadingMemory.about(memoryBytes / 2));
  }

  /** Takes a file by its footer, if that is the better way. */
  private boolean index(Path file, Bounded bounded) throws IOException {
    long size = Files.isRegularFile(file) ? Files.size(file) : 0;
    if (size < LARGE_FILE_BYTES
        || (bounded.timeline == null && size * UNPACKED < bounded.memoryBytes)) {
      return false;
    }
    ByteSource bytes = ByteSource.of(file);
    opened.add(bytes);
    List<ChunkSource> stores =
        RrdFile.footerBytes(bytes) > Math.min(size / FOOTER_SHARE, bounded.memoryBytes / 32)
            ? List.of()
            : RrdFile.stores(bytes, onDamage).orElse(List.of());
    String timeline = bounded.timeline;
    if (timeline != null
        && stores.stream()
            .anyMatch(
                store ->
                    TimeOrder.greatestOverlap(store, bounded.entities, timeline)
                            * (double) size
                            * UNPACKED
                        > (double) bounded.memoryBytes)) {
      return false;
    }
    return !stores.isEmpty() && shelves.add(Shelf.of(stores, Holding.Repeats.POSSIBLE));
  }

  /** What was loaded, with the damage that reading by footers has met since. */
  Loader.Report report(DamageOption damage) {
    return new Loader.Report(
        damage.including(report.stats()),
        report.strategy(),
        report.inputBytes(),
        report.warnings(),
        report.seconds());
  }

  long storeBytes() {
    return snapshot.bytes();
  }

  /** What the store takes for one recording; 0 if that is read from disk. */
  long storeBytes(StoreId id) {
    StoreView loaded = snapshot.store(id);
    return loaded == null ? 0 : loaded.bytes();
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
   * Opens these stores one after the other. One that a running hub has dropped meanwhile is passed
   * over.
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
    for (ByteSource file : opened) {
      file.close();
    }
    if (spill != null) {
      spill.close();
    }
  }
}

package dev.millrace.cli;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.journal.DataDirectory;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.internal.query.StoreUnion;
import dev.millrace.internal.query.TimeOrder;
import dev.millrace.rrd.RrdFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
  private final List<DataDirectory> directories = new ArrayList<>();
  private final List<ChunkSource> onDisk = new ArrayList<>();
  private final List<ByteSource> opened = new ArrayList<>();
  private final @Nullable Spill spill;

  /** Subscribers and the shell see only the store, so for them everything is loaded. */
  Sources(
      List<Path> inputs,
      Loader loader,
      @Nullable Bounded bounds,
      Services services,
      Terminal terminal)
      throws IOException, InterruptedException {
    Bounded bounded = loader.watchesStore() ? null : bounds;
    List<Path> files = new ArrayList<>();
    for (Path input : inputs) {
      if (Files.isDirectory(input) && !loader.watchesStore()) {
        directories.add(services.journals().read(input, loader.damage.policy(terminal)));
      } else if (bounded == null || !index(input, bounded, loader.damage.policy(terminal))) {
        files.add(input);
      }
    }
    if (directories.size() == inputs.size()) {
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
    onDisk.addAll(spill == null ? List.of() : spill.finish());
    snapshot = services.store().snapshot();
  }

  /** Takes a file by its footer, if that is the better way. */
  private boolean index(Path file, Bounded bounded, DamagePolicy onDamage) throws IOException {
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
    return onDisk.addAll(stores);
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

  private Stream<ChunkSource> fileParts() {
    return Stream.concat(onDisk.stream(), snapshot.stores().stream());
  }

  List<StoreId> ids() {
    return Stream.concat(
            directories.stream()
                .flatMap(directory -> directory.summaries().stream())
                .map(StoreSummary::id),
            fileParts().map(ChunkSource::id))
        .distinct()
        .toList();
  }

  /** Some of the stores, which have at least these entities. */
  List<ChunkSource> stores(Collection<StoreId> ids, BiPredicate<StoreId, EntityPath> entities) {
    Set<StoreId> wanted = Set.copyOf(ids);
    List<ChunkSource> parts = new ArrayList<>();
    directories.forEach(directory -> parts.addAll(directory.stores(wanted, entities)));
    fileParts().filter(store -> wanted.contains(store.id())).forEach(parts::add);
    if (parts.size() == wanted.size()) {
      return parts;
    }
    StoreUnion union = new StoreUnion();
    parts.forEach(part -> union.add(part, entity -> true));
    return union.stores();
  }

  @Override
  public void close() throws IOException {
    directories.forEach(DataDirectory::close);
    for (ByteSource file : opened) {
      file.close();
    }
    if (spill != null) {
      spill.close();
    }
  }
}

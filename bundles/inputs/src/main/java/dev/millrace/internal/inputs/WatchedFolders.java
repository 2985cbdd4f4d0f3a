package dev.millrace.internal.inputs;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.read.Shelf;
import dev.millrace.rrd.RrdFile;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The .rrd files in some folders, read in place. Files may be added, changed and removed at any
 * time. For each file, only the ids of its stores are always in memory. Its list of chunks is built
 * when a reading needs it, and is freed when memory is short.
 */
public final class WatchedFolders implements Shelf {
  private static final Duration RESCAN = Duration.ofSeconds(1);

  /**
   * A file without a footer has to be read from start to end, so it is ignored until it has been
   * unchanged for this long.
   */
  private static final Duration QUIET = Duration.ofSeconds(5);

  private record Version(Path path, long size, FileTime changed) {}

  private final List<Path> folders;
  private final Consumer<String> warnings;

  // Guarded by this.
  private Map<Version, Entry> files = Map.of();
  private Map<StoreId, List<Entry>> byStore = Map.of();
  private long scannedNanos = System.nanoTime() - RESCAN.toNanos();
  private String lastProblem = "";

  public WatchedFolders(List<Path> folders, Consumer<String> warnings) {
    this.folders = List.copyOf(folders);
    this.warnings = warnings;
  }

  private final class Entry {
    final Version version;
    volatile List<StoreId> ids = List.of();
    private SoftReference<@Nullable List<ChunkSource>> index = new SoftReference<>(null);
    private boolean unreadable;

    Entry(Version version) {
      this.version = version;
    }

    /**
     * Finds the file's stores, or returns false if it may still be being written. If the footer
     * names several stores, the file is indexed at once, since Rerun's footer may list a chunk
     * under the wrong store.
     */
    boolean identify() {
      try (ByteSource bytes = ByteSource.of(version.path)) {
        ids = RrdFile.storesInFooter(bytes);
      } catch (IOException | MillraceException reportedByTheIndex) {
        ids = List.of();
      }
      if (ids.isEmpty()
          && Duration.between(version.changed.toInstant(), Instant.now()).abs().compareTo(QUIET)
              < 0) {
        return false;
      }
      if (ids.size() != 1) {
        stores();
      }
      return true;
    }

    synchronized List<ChunkSource> stores() {
      List<ChunkSource> stores = unreadable ? List.of() : index.get();
      if (stores == null) {
        try {
          stores =
              IndexedFiles.index(
                  version.path,
                  DamagePolicy.STOP,
                  problem -> warnings.accept(String.valueOf(problem.getMessage())));
        } catch (MillraceException e) {
          warnings.accept(e.getMessage() + "; the hub does not serve this file");
          unreadable = true;
          stores = List.of();
        }
        index = new SoftReference<>(stores);
        ids = stores.stream().map(ChunkSource::id).toList();
      }
      return stores;
    }
  }

  private synchronized Map<StoreId, List<Entry>> current() {
    if (System.nanoTime() - scannedNanos >= RESCAN.toNanos()) {
      Map<Version, Entry> found = new LinkedHashMap<>();
      for (Version version : versions()) {
        Entry entry = files.containsKey(version) ? files.get(version) : new Entry(version);
        if (files.containsKey(version) || entry.identify()) {
          found.put(version, entry);
        }
      }
      files = found;
      Map<StoreId, List<Entry>> stores = new LinkedHashMap<>();
      found
          .values()
          .forEach(
              entry ->
                  entry.ids.forEach(
                      id -> stores.computeIfAbsent(id, unused -> new ArrayList<>(1)).add(entry)));
      byStore = stores;
      scannedNanos = System.nanoTime();
    }
    return byStore;
  }

  /** Lists the files. If a folder cannot be listed, the previous list is kept. */
  private synchronized List<Version> versions() {
    try {
      return InputPaths.withFoldersOpened(folders).stream()
          .filter(Files::isRegularFile)
          .map(
              file ->
                  new Version(
                      file,
                      file.toFile().length(),
                      FileTime.fromMillis(file.toFile().lastModified())))
          .toList();
    } catch (InputException e) {
      if (!lastProblem.equals(e.getMessage())) {
        lastProblem = String.valueOf(e.getMessage());
        warnings.accept(lastProblem);
      }
      return List.copyOf(files.keySet());
    }
  }

  @Override
  public List<StoreId> ids() {
    return folders.isEmpty() ? List.of() : List.copyOf(current().keySet());
  }

  public boolean has(StoreId id) {
    return !folders.isEmpty() && current().containsKey(id);
  }

  @Override
  public @Nullable Holding take(StoreId id, Lease lease) {
    List<Entry> entries = folders.isEmpty() ? List.of() : current().getOrDefault(id, List.of());
    List<ChunkSource> parts =
        entries.stream()
            .flatMap(entry -> entry.stores().stream())
            .filter(store -> store.id().equals(id))
            .toList();
    return parts.isEmpty()
        ? null
        : new Holding(
            parts,
            Holding.Repeats.POSSIBLE,
            Horizon.NONE,
            new Holding.OfFiles(entries.stream().<Object>map(entry -> entry.version).toList()));
  }
}

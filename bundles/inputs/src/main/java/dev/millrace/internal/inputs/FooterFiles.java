package dev.millrace.internal.inputs;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.query.TimeOrder;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.rrd.RrdFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Opens large .rrd files through their footers, so that only the chunks that are needed are read,
 * instead of loading the files into memory. An instance must be used by one thread only.
 */
public final class FooterFiles implements AutoCloseable {
  /** A smaller file is loaded. That takes little time, and also checks all of the file. */
  static final long LARGE_FILE_BYTES = 32 << 20;

  /**
   * A file must be at least this many times the size of its footer. A larger footer means small
   * chunks, which the pipeline loads faster.
   */
  static final int FOOTER_SHARE = 200;

  /** About how much larger data is in memory than in a file. */
  private static final int UNPACKED = 4;

  /**
   * The memory limit of a command that can work on more data than fits, and what the command will
   * read.
   *
   * @param timeline the index of a query, which reads only the chunks that it needs; null if the
   *     command reads everything, entity by entity
   */
  public record Bounded(
      long memoryBytes, @Nullable String timeline, Predicate<EntityPath> entities) {}

  private final List<ByteSource> opened = new ArrayList<>();

  /** Opens a file by its footer; empty if loading it is the better way. */
  public Optional<Shelf> open(Path file, Bounded bounded, DamagePolicy onDamage)
      throws IOException {
    long size = Files.isRegularFile(file) ? Files.size(file) : 0;
    if (size < LARGE_FILE_BYTES
        || (bounded.timeline == null && size * UNPACKED < bounded.memoryBytes)) {
      return Optional.empty();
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
      return Optional.empty();
    }
    return stores.isEmpty()
        ? Optional.empty()
        : Optional.of(Shelf.of(stores, Holding.Repeats.POSSIBLE));
  }

  @Override
  public void close() throws IOException {
    for (ByteSource file : opened) {
      file.close();
    }
  }
}

package dev.millrace.internal.inputs;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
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
import java.util.function.ToLongFunction;

/**
 * Files of large chunks, such as images, for a command that reads all of them once. Loading them
 * would only fill the memory, so they are read through their footers, a few chunks at a time.
 */
public final class WholeFiles implements AutoCloseable {
  /**
   * The smallest average size of chunks for which this pays. The pipeline loads smaller chunks
   * faster.
   */
  private static final long CHUNK_BYTES = 256 << 10;

  private final List<ByteSource> opened = new ArrayList<>();
  private final List<ChunkSource> stores = new ArrayList<>();
  private long messages;
  private long bytes;

  /**
   * Returns true if all the files can be read this way. They cannot if their cells repeat or
   * replace each other, since only the store counts such cells for the report.
   */
  public boolean open(List<Path> files, DamagePolicy onDamage) throws IOException {
    for (Path file : files) {
      if (!add(file, onDamage)) {
        return false;
      }
    }
    for (StoreId id : stores.stream().map(ChunkSource::id).distinct().toList()) {
      List<ChunkSource> parts = partsOf(id);
      ChunkSource merged =
          MergedRecordings.merge(parts, Holding.Repeats.POSSIBLE, ReadingMemory.forOnePass());
      if (sum(parts, WholeFiles::places) != sum(List.of(merged), WholeFiles::places)) {
        return false;
      }
    }
    return true;
  }

  private boolean add(Path file, DamagePolicy onDamage) throws IOException {
    long size = Files.isRegularFile(file) ? Files.size(file) : 0;
    if (size < FooterFiles.LARGE_FILE_BYTES) {
      return false;
    }
    ByteSource source = new TidyBytes(ByteSource.of(file));
    opened.add(source);
    RrdFile.Contents contents =
        RrdFile.footerBytes(source) > size / FooterFiles.FOOTER_SHARE
            ? null
            : RrdFile.contents(source, onDamage).orElse(null);
    if (contents == null || size / CHUNK_BYTES < contents.messages()) {
      return false;
    }
    stores.addAll(contents.stores());
    messages += contents.messages();
    bytes += size;
    return true;
  }

  private List<ChunkSource> partsOf(StoreId id) {
    return stores.stream().filter(store -> store.id().equals(id)).toList();
  }

  private static long places(ChunkHandle chunk) {
    return (long) chunk.rowCount() * chunk.schema().componentCount();
  }

  private static long sum(List<ChunkSource> sources, ToLongFunction<ChunkHandle> measure) {
    long sum = 0;
    for (ChunkSource source : sources) {
      for (EntityPath entity : source.entities()) {
        sum += source.chunks(entity).stream().mapToLong(measure).sum();
      }
    }
    return sum;
  }

  public Shelf shelf() {
    return Shelf.of(stores, Holding.Repeats.NONE);
  }

  public long messages() {
    return messages;
  }

  public long bytes() {
    return bytes;
  }

  /** About the heap that the store would take for a recording. */
  public long storeBytes(StoreId id) {
    return sum(partsOf(id), ChunkHandle::loadedBytes);
  }

  @Override
  public void close() throws IOException {
    for (ByteSource file : opened) {
      file.close();
    }
  }
}

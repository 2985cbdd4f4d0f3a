package dev.millrace.internal.recordings;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TimeRange;
import dev.millrace.internal.read.ResidentChunk;
import org.jspecify.annotations.Nullable;

/**
 * A chunk of one of a reading's parts, which loads through the cache and within the reading's
 * memory.
 */
record CountedChunk(EntityPath entity, ChunkHandle stored, Account account) implements ChunkHandle {
  /** About the heap of this and of the handle behind it. */
  static final long HEAP_BYTES = 192;

  @Override
  public ChunkSchema schema() {
    return stored.schema();
  }

  @Override
  public boolean hasExactTypes() {
    return stored.hasExactTypes();
  }

  @Override
  public int rowCount() {
    return stored.rowCount();
  }

  @Override
  public long bytes() {
    return stored.bytes();
  }

  @Override
  public long loadedBytes() {
    return stored.loadedBytes();
  }

  @Override
  public @Nullable RowIdRange rowIds() {
    return stored.rowIds();
  }

  @Override
  public @Nullable TimeRange range(String timeline) {
    return stored.range(timeline);
  }

  /**
   * A handle knows this, or remembers it once it has looked, so its chunk need not stay in the
   * cache.
   */
  @Override
  public boolean hasValues(String component) {
    return stored.hasValues(component);
  }

  @Override
  public boolean hasSingleInstances(String component) {
    return stored.hasSingleInstances(component);
  }

  @Override
  public Chunk load() {
    return load(false);
  }

  @Override
  public Chunk loadInPassing() {
    return load(true);
  }

  private Chunk load(boolean passing) {
    return stored instanceof ResidentChunk ? stored.load() : account.load(entity, stored, passing);
  }
}

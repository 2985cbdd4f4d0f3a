package dev.millrace.journal.index;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkAppender;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TimeRange;
import dev.millrace.internal.read.SharedChunk;
import dev.millrace.internal.rrd.Frames;
import org.jspecify.annotations.Nullable;

/** A chunk in a segment. */
record IndexedChunk(ChunkEntry entry, ByteSource file, DamagePolicy onDamage)
    implements ChunkHandle, SharedChunk {
  private record Place(String file, long start) {}

  @Override
  public ChunkSchema schema() {
    return entry.schema();
  }

  @Override
  public int rowCount() {
    return entry.rowCount();
  }

  @Override
  public long bytes() {
    return entry.end() - entry.start();
  }

  @Override
  public long loadedBytes() {
    return entry.loadedBytes();
  }

  @Override
  public RowIdRange rowIds() {
    return entry.rowIds();
  }

  @Override
  public @Nullable TimeRange range(String timeline) {
    int index = schema().timelineIndex(timeline);
    return index < 0 ? null : entry.ranges().get(index);
  }

  @Override
  public boolean hasValues(String component) {
    int column = schema().componentIndex(component);
    return column >= 0 && entry.traits().get(2 * column);
  }

  @Override
  public boolean hasSingleInstances(String component) {
    int column = schema().componentIndex(component);
    return column < 0 || entry.traits().get(2 * column + 1);
  }

  @Override
  public Chunk load() {
    Chunk chunk = Frames.load(file, entry.start(), entry.end(), entry.id(), onDamage);
    return chunk == null
        ? new ChunkAppender(entry.entity(), schema()).build()
        : Chunks.sortedByRowId(chunk);
  }

  @Override
  public Object cacheKey() {
    return new Place(file.name(), entry.start());
  }
}

package dev.millrace.internal.read;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import org.jspecify.annotations.Nullable;

/** The handle of a chunk that has rows and is in memory. */
public record ResidentChunk(Chunk chunk) implements ChunkHandle {
  @Override
  public ChunkSchema schema() {
    return chunk.schema();
  }

  @Override
  public int rowCount() {
    return chunk.rowCount();
  }

  @Override
  public long bytes() {
    return chunk.bytes();
  }

  @Override
  public RowIdRange rowIds() {
    return RowIdRange.of(chunk);
  }

  @Override
  public @Nullable TimeRange range(String timeline) {
    TimeColumn times = chunk.times(timeline);
    return times == null ? null : times.range();
  }

  @Override
  public Chunk load() {
    return Chunks.sortedByRowId(chunk);
  }
}

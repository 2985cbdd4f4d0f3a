package dev.millrace.internal.recordings;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TimeRange;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A chunk that is made from others each time that it is loaded.
 *
 * @param ranges by position in the schema's timelines
 */
record DerivedChunk(
    ChunkSchema schema,
    int rowCount,
    long bytes,
    RowIdRange rowIds,
    List<TimeRange> ranges,
    Supplier<Chunk> recipe)
    implements ChunkHandle {

  /** Describes a chunk that has rows, and keeps only the way to make it. */
  static DerivedChunk like(Chunk chunk, Supplier<Chunk> recipe) {
    return new DerivedChunk(
        chunk.schema(),
        chunk.rowCount(),
        chunk.bytes(),
        RowIdRange.of(chunk),
        IntStream.range(0, chunk.schema().timelineCount())
            .mapToObj(i -> chunk.times(i).range())
            .toList(),
        recipe);
  }

  @Override
  public @Nullable TimeRange range(String timeline) {
    int index = schema.timelineIndex(timeline);
    return index < 0 ? null : ranges.get(index);
  }

  @Override
  public Chunk load() {
    return recipe.get();
  }
}

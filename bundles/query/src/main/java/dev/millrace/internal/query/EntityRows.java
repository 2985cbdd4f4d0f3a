package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.ChildFrames;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.LastValues;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one entity's rows from a source that has each cell once, loading only the chunks that it
 * must.
 */
public final class EntityRows {
  private EntityRows() {}

  /** Gives the static rows, and then the temporal ones. */
  public static void all(ChunkSource source, EntityPath entity, Consumer<Chunk> output) {
    List<ChunkHandle> chunks = source.chunks(entity);
    statics(chunks, output);
    temporal(chunks, null, TimeRange.ALL, output);
  }

  static void statics(List<ChunkHandle> chunks, Consumer<Chunk> output) {
    ChildFrames.joinStatic(
            chunks.stream()
                .filter(chunk -> chunk.schema().isStatic())
                .map(ChunkHandle::load)
                .filter(chunk -> chunk.rowCount() > 0)
                .sorted((a, b) -> a.compareRowIds(0, b, 0))
                .toList())
        .forEach(output);
  }

  /**
   * Gives the state at the start of a range and then the rows within it, schema by schema.
   *
   * @param timeline null for all rows, on whatever timeline
   */
  static void temporal(
      List<ChunkHandle> chunks,
      @Nullable String timeline,
      TimeRange range,
      Consumer<Chunk> output) {

    if (timeline != null && range.min() > Long.MIN_VALUE) {
      stateBefore(chunks, timeline, range.min()).forEach(output);
    }
    Map<ChunkSchema, List<ChunkHandle>> bySchema = new LinkedHashMap<>();
    for (ChunkHandle chunk : chunks) {
      TimeRange covered = timeline == null ? TimeRange.ALL : chunk.range(timeline);
      if (!chunk.schema().isStatic() && covered != null && covered.overlaps(range)) {
        bySchema.computeIfAbsent(chunk.schema(), unused -> new ArrayList<>()).add(chunk);
      }
    }
    for (List<ChunkHandle> alike : bySchema.values()) {
      for (ChunkHandle handle : alike) {
        Chunk chunk = handle.load();
        Chunk within =
            timeline == null ? chunk : Chunks.filter(chunk, rowsWithin(chunk, timeline, range));
        if (within.rowCount() > 0) {
          output.accept(within);
        }
      }
    }
  }

  private static List<Chunk> stateBefore(List<ChunkHandle> chunks, String timeline, long time) {
    TimeRange before = new TimeRange(Long.MIN_VALUE, time - 1);
    List<ChunkHandle> earlier = new ArrayList<>(chunks);
    earlier.removeIf(
        chunk ->
            Objects.requireNonNullElse(chunk.range(timeline), TimeRange.at(time)).min() >= time);
    earlier.sort(
        Comparator.comparingLong((ChunkHandle chunk) -> requireNonNull(chunk.range(timeline)).max())
            .reversed());
    earlier.sort(Comparator.comparing(chunk -> !LastValues.marksKeyframes(chunk.schema())));
    LastValues state = new LastValues(timeline);
    for (ChunkHandle handle : chunks) {
      if (LastValues.marksKeyframes(handle.schema()) && handle.range(timeline) == null) {
        state.offer(handle.load(), new BitSet());
      }
    }
    for (ChunkHandle handle : earlier) {
      if (state.needs(handle.schema(), handle::range)) {
        Chunk chunk = handle.load();
        state.offer(chunk, rowsWithin(chunk, timeline, before));
      }
    }
    return state.chunks();
  }

  private static BitSet rowsWithin(Chunk chunk, String timeline, TimeRange range) {
    TimeColumn times = requireNonNull(chunk.times(timeline));
    BitSet rows = new BitSet();
    for (int row = 0; row < chunk.rowCount(); row++) {
      rows.set(row, range.contains(times.at(row)));
    }
    return rows;
  }
}

package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreView;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one entity's rows from chunks that may repeat them, loading only those that it must. */
public final class EntityRows {
  private EntityRows() {}

  /**
   * Gives each cell that the store would keep once: the winning static ones, and then the temporal
   * ones.
   */
  public static void all(ChunkSource source, EntityPath entity, Consumer<Chunk> output) {
    List<ChunkHandle> chunks = source.chunks(entity);
    statics(chunks, output);
    temporal(source, chunks, null, TimeRange.ALL, output);
  }

  static void statics(List<ChunkHandle> chunks, Consumer<Chunk> output) {
    LastValues winners = new LastValues(null);
    chunks.stream()
        .filter(chunk -> chunk.schema().isStatic())
        .forEach(chunk -> winners.offer(chunk.load()));
    DistinctCells distinct = new DistinctCells(output);
    winners.chunks().forEach(chunk -> distinct.add(() -> chunk));
  }

  /**
   * Gives the state at the start of a range and then the rows within it, schema by schema.
   *
   * @param timeline null for all rows, on whatever timeline
   */
  static void temporal(
      ChunkSource source,
      List<ChunkHandle> chunks,
      @Nullable String timeline,
      TimeRange range,
      Consumer<Chunk> output) {
    Consumer<Supplier<Chunk>> sink =
        source instanceof StoreView
            ? chunk -> output.accept(chunk.get())
            : new DistinctCells(output)::add;
    if (timeline != null && range.min() > Long.MIN_VALUE) {
      stateBefore(chunks, timeline, range.min()).forEach(chunk -> sink.accept(() -> chunk));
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
        sink.accept(
            () -> {
              Chunk chunk = handle.load();
              return timeline == null
                  ? chunk
                  : Chunks.filter(chunk, rowsWithin(chunk, timeline, range));
            });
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

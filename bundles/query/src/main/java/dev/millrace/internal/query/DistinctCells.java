package dev.millrace.internal.query;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.RepeatedCells;
import dev.millrace.chunk.RowId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Passes on one entity's chunks with each cell once. It remembers only the span of row ids of each,
 * and loads one again when a later one overlaps it, which data in order never does.
 */
final class DistinctCells {
  private static final long CACHE_BYTES = 8 << 20;

  /** With the highest id of this chunk and all before it. */
  private record Seen(
      Supplier<Chunk> chunk, ChunkSchema schema, RowId first, RowId last, RowId highest) {}

  private final Consumer<Chunk> output;
  private final List<Seen> seen = new ArrayList<>();
  private final Map<Integer, Chunk> cache = new LinkedHashMap<>(16, 0.75f, true);
  private long cachedBytes;

  DistinctCells(Consumer<Chunk> output) {
    this.output = output;
  }

  /** Takes what gives a chunk in order of row id, as often as it is asked. */
  void add(Supplier<Chunk> source) {
    Chunk chunk = source.get();
    if (chunk.rowCount() > 0 && !chunk.isSortedByRowId()) {
      BitSet firsts = new BitSet();
      BitSet others = new BitSet();
      for (int row = 0; row < chunk.rowCount(); row++) {
        (row > 0 && chunk.compareRowIds(row, chunk, row - 1) == 0 ? others : firsts).set(row);
      }
      add(Chunks.filter(chunk, firsts), () -> Chunks.filter(source.get(), firsts));
      others.stream()
          .forEach(
              row ->
                  add(
                      Chunks.slice(chunk, row, row + 1),
                      () -> Chunks.slice(source.get(), row, row + 1)));
    } else if (chunk.rowCount() > 0) {
      add(chunk, source);
    }
  }

  private void add(Chunk chunk, Supplier<Chunk> source) {
    RowId first = chunk.rowId(0);
    RowId last = chunk.rowId(chunk.rowCount() - 1);
    RepeatedCells repeats = new RepeatedCells(chunk);
    for (int i = seen.size() - 1; i >= 0 && seen.get(i).highest.compareTo(first) >= 0; i--) {
      Seen earlier = seen.get(i);
      if (earlier.first.compareTo(last) <= 0
          && earlier.last.compareTo(first) >= 0
          && repeats.columnsIn(earlier.schema) != null) {
        repeats.search(load(i));
      }
    }
    RowId highest =
        seen.isEmpty() ? last : Collections.max(List.of(last, seen.get(seen.size() - 1).highest));
    seen.add(new Seen(source, chunk.schema(), first, last, highest));
    repeats.remainder().forEach(output);
  }

  private Chunk load(int index) {
    Chunk chunk = cache.get(index);
    if (chunk == null) {
      for (Iterator<Chunk> oldest = cache.values().iterator();
          cachedBytes > CACHE_BYTES;
          oldest.remove()) {
        cachedBytes -= oldest.next().heapBytes();
      }
      chunk = seen.get(index).chunk.get();
      cache.put(index, chunk);
      cachedBytes += chunk.heapBytes();
    }
    return chunk;
  }
}

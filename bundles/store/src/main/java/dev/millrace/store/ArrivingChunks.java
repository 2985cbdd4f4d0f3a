package dev.millrace.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.arrow.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Brings an arriving chunk into the form that the store works with: sorted by row id, no id twice,
 * and no row or column without a cell. Nearly all chunks already arrive in that form.
 */
final class ArrivingChunks {
  private ArrivingChunks() {}

  static boolean isClean(Chunk chunk) {
    int columns = chunk.schema().componentCount();
    for (int i = 0; i < columns; i++) {
      if (chunk.cells(i).nullCount() > 0) {
        return false;
      }
    }
    // Calling bits() also caches the chunk's size, while the chunk is still in the cache of the
    // core that decoded it.
    return columns > 0 && chunk.bits() > 0 && chunk.isSortedByRowId();
  }

  /**
   * The same cells in clean chunks. A second row with one id goes into a second chunk, and so on.
   */
  static List<Chunk> clean(Chunk chunk) {
    BitSet used = new BitSet();
    BitSet filled = new BitSet();
    for (int column = 0; column < chunk.schema().componentCount(); column++) {
      Column cells = chunk.cells(column);
      used.set(column, cells.nullCount() < cells.length());
      for (int row = filled.nextClearBit(0);
          row < cells.length();
          row = filled.nextClearBit(row + 1)) {
        filled.set(row, !cells.isNull(row));
      }
    }
    if (filled.isEmpty()) {
      return List.of();
    }
    Chunk narrow =
        used.cardinality() == chunk.schema().componentCount() ? chunk : chunk.select(used);
    if (narrow.isSortedByRowId() && filled.cardinality() == narrow.rowCount()) {
      return List.of(narrow);
    }
    List<IntStream.Builder> layers = new ArrayList<>();
    int previous = -1;
    int layer = 0;
    for (int row : Chunks.rowIdOrder(narrow)) {
      if (filled.get(row)) {
        layer = previous >= 0 && narrow.compareRowIds(row, narrow, previous) == 0 ? layer + 1 : 0;
        if (layer == layers.size()) {
          layers.add(IntStream.builder());
        }
        layers.get(layer).add(row);
        previous = row;
      }
    }
    return layers.stream().map(rows -> Chunks.gather(narrow, rows.build().toArray())).toList();
  }
}

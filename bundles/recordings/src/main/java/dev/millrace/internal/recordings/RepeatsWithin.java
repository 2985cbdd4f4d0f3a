package dev.millrace.internal.recordings;

import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkBuilder;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.Row;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Deals with a chunk that has one row id twice, which Rerun's SDKs never write but its files allow.
 */
final class RepeatsWithin {
  private RepeatsWithin() {}

  /**
   * Takes a chunk in order of row id, and leaves out the cells that an earlier row with the same id
   * has.
   */
  static Chunk remove(Chunk chunk) {
    if (chunk.isSortedByRowId() || chunk.rowCount() == 0) {
      return chunk;
    }
    ChunkBuilder distinct = Chunk.builder(chunk.entity());
    Set<ComponentDescriptor> seen = new HashSet<>();
    boolean hasCells = false;
    for (int i = 0; i < chunk.rowCount(); i++) {
      if (i > 0 && chunk.compareRowIds(i, chunk, i - 1) != 0) {
        seen.clear();
      }
      Row row = chunk.row(i);
      Map<ComponentDescriptor, Cell> cells = new HashMap<>(row.cells());
      cells.keySet().removeIf(component -> !seen.add(component));
      if (!cells.isEmpty()) {
        distinct.add(new Row(row.id(), row.times(), cells));
        hasCells = true;
      }
    }
    return hasCells ? distinct.build() : chunk;
  }
}

package dev.millrace.query;

import dev.millrace.api.store.CellRef;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.ChunkSchema;
import org.jspecify.annotations.Nullable;

/** What a Clear hides. It is an ordinary component in the store, and takes effect in queries. */
final class Clears {
  static final String COMPONENT = ChunkSchema.CLEAR;

  private Clears() {}

  static boolean isRecursive(CellRef clear) {
    Cell cell = clear.cell();
    return cell.size() > 0 && Boolean.TRUE.equals(cell.get(0));
  }

  /**
   * Whether the latest Clear of a path hides a cell.
   *
   * @param own whether the path is the cell's entity, and not an ancestor
   */
  static boolean hides(@Nullable CellRef clear, boolean own, CellRef cell, String timeline) {
    return clear != null && !cell.isAfter(clear, timeline) && (own || isRecursive(clear));
  }
}

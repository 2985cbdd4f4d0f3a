package dev.millrace.chunk;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cells of one chunk that other chunks already have. A cell is a repeat if another chunk
 * has a cell with the same row id and component, however the rows were batched.
 */
public final class RepeatedCells {
  private final Chunk chunk;

  /** For each row whose id is stored, the columns whose cells are new. Null for the other rows. */
  private final @Nullable BitSet[] newCells;

  /** The chunk's rows by their identity as a table's rows. It is made when it is first needed. */
  private @Nullable Map<RowId, Integer> tableRows;

  private boolean anyKnown;
  private long repeatedCells;

  /** The chunk must be sorted by row id. */
  public RepeatedCells(Chunk chunk) {
    this.chunk = chunk;
    this.newCells = new BitSet[chunk.rowCount()];
  }

  /**
   * Returns the position in {@code schema} of each of the chunk's components, with a negative
   * number for a missing component. Returns null if all are missing.
   */
  public int @Nullable [] columnsIn(ChunkSchema schema) {
    int[] columns = new int[chunk.schema().componentCount()];
    boolean related = false;
    for (int i = 0; i < columns.length; i++) {
      columns[i] = schema.componentIndex(chunk.schema().components().get(i).name());
      related |= columns[i] >= 0;
    }
    return related ? columns : null;
  }

  /** Marks the cells that another chunk has too. The other chunk need not be sorted. */
  public void search(Chunk other) {
    int[] storedColumns = columnsIn(other.schema());
    if (storedColumns == null) {
      return;
    }
    int last = chunk.rowCount() - 1;
    boolean sorted = other.isSortedByRowId();
    for (int stored = sorted ? firstAtLeast(other, chunk, 0) : 0;
        stored < other.rowCount();
        stored++) {
      if (other.compareRowIds(stored, chunk, last) <= 0) {
        int row = firstAtLeast(chunk, other, stored);
        if (chunk.compareRowIds(row, other, stored) == 0) {
          match(row, other, stored, storedColumns);
        }
      } else if (sorted) {
        return;
      }
    }
  }

  /**
   * Marks the cells that another chunk has because the same table was sent before. Such rows have
   * different ids, as {@link TableRowIds} explains.
   */
  public void searchOtherSendings(Chunk other) {
    int[] storedColumns = columnsIn(other.schema());
    if (storedColumns == null) {
      return;
    }
    if (tableRows == null) {
      tableRows = new HashMap<>();
      for (int row = 0; row < chunk.rowCount(); row++) {
        tableRows.put(identity(chunk, row), row);
      }
    }
    for (int stored = 0; stored < other.rowCount(); stored++) {
      Integer row = tableRows.get(identity(other, stored));
      if (row != null) {
        match(row, other, stored, storedColumns);
      }
    }
  }

  private static RowId identity(Chunk chunk, int row) {
    return new RowId(TableRowIds.identity(chunk, row), chunk.rowIds().getHalf(row, 1));
  }

  private static int firstAtLeast(Chunk sorted, Chunk probe, int row) {
    int low = 0;
    int high = sorted.rowCount();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted.compareRowIds(middle, probe, row) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Records that a row has the id of a stored row, and marks the cells that both have. {@code
   * storedColumns} comes from {@link #columnsIn}.
   */
  public void match(int row, Chunk stored, int storedRow, int[] storedColumns) {
    BitSet left = newCells[row];
    if (left == null) {
      left = new BitSet(storedColumns.length);
      for (int i = 0; i < storedColumns.length; i++) {
        left.set(i, !chunk.cells(i).isNull(row));
      }
      newCells[row] = left;
      anyKnown = true;
    }
    for (int i = left.nextSetBit(0); i >= 0; i = left.nextSetBit(i + 1)) {
      if (storedColumns[i] >= 0 && !stored.cells(storedColumns[i]).isNull(storedRow)) {
        left.clear(i);
        repeatedCells++;
      }
    }
  }

  /** The number of cells that were marked as repeats. */
  public long count() {
    return repeatedCells;
  }

  /**
   * Returns the cells that are not repeats. If a row's id was found, its remaining cells come in a
   * chunk that has exactly their components.
   */
  public List<Chunk> remainder() {
    if (!anyKnown) {
      return List.of(chunk);
    }
    Map<@Nullable BitSet, IntStream.Builder> rowsByCells = new LinkedHashMap<>();
    for (int row = 0; row < newCells.length; row++) {
      BitSet left = newCells[row];
      if (left == null || !left.isEmpty()) {
        rowsByCells.computeIfAbsent(left, unused -> IntStream.builder()).add(row);
      }
    }
    List<Chunk> chunks = new ArrayList<>();
    rowsByCells.forEach(
        (cells, rows) ->
            chunks.add(
                Chunks.gather(
                    cells == null ? chunk : chunk.select(cells), rows.build().toArray())));
    return chunks;
  }
}

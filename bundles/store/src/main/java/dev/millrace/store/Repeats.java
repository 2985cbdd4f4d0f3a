package dev.millrace.store;

import dev.millrace.api.store.CellRef;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.RowId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes the cells that are stored already out of an arriving chunk, however they were batched. */
final class Repeats {
  private final Chunk chunk;

  /** For each row whose id is stored, the columns whose cells are new. Null for the other rows. */
  private final @Nullable BitSet[] newCells;

  private boolean anyKnown;
  private long repeatedCells;

  private Repeats(Chunk chunk) {
    this.chunk = chunk;
    this.newCells = new BitSet[chunk.rowCount()];
  }

  /**
   * Returns the chunk's new cells. What is left of a row whose id is known comes in a chunk of
   * exactly those components. No track with that schema can have the id, or one of these cells
   * would be a repeat; so ids stay unique within each track.
   */
  static List<Chunk> remove(Chunk chunk, List<Track> tracks, Tally tally) {
    Repeats repeats = new Repeats(chunk);
    RowId first = chunk.rowId(0);
    for (Track track : tracks) {
      if (track.highest().compareTo(first) >= 0) {
        repeats.search(track);
      }
    }
    tally.droppedCells += repeats.repeatedCells;
    return repeats.anyKnown ? repeats.remainder() : List.of(chunk);
  }

  private void search(Track track) {
    int[] storedColumns = new int[chunk.schema().componentCount()];
    boolean related = false;
    for (int i = 0; i < storedColumns.length; i++) {
      storedColumns[i] = track.schema().componentIndex(chunk.schema().components().get(i).name());
      related |= storedColumns[i] >= 0;
    }
    if (!related) {
      return;
    }
    for (int row = 0; row < chunk.rowCount(); row++) {
      CellRef stored = track.sealed().find(chunk, row);
      if (stored != null) {
        match(row, stored.chunk(), stored.row(), storedColumns);
      }
    }
    if (track.open() != null) {
      searchOpen(track.open().chunk(), storedColumns);
    }
  }

  /** An open chunk has no index and may be unsorted, so its rows are looked up in the newcomer. */
  private void searchOpen(Chunk open, int[] storedColumns) {
    int last = chunk.rowCount() - 1;
    boolean sorted = open.isSortedByRowId();
    for (int stored = sorted ? firstAtLeast(open, chunk, 0) : 0;
        stored < open.rowCount();
        stored++) {
      if (open.compareRowIds(stored, chunk, last) <= 0) {
        int row = firstAtLeast(chunk, open, stored);
        if (chunk.compareRowIds(row, open, stored) == 0) {
          match(row, open, stored, storedColumns);
        }
      } else if (sorted) {
        return;
      }
    }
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

  private void match(int row, Chunk stored, int storedRow, int[] storedColumns) {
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

  private List<Chunk> remainder() {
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

package dev.millrace.store;

import dev.millrace.api.store.Past;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TableRowIds;
import dev.millrace.chunk.arrow.Footprint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an entity knows of its rows that are no longer in memory, which is enough to ask the {@link
 * Past} only about a chunk that could repeat one of them. New data in order never could.
 */
final class GoneRows {
  static final long HEAP_BYTES = Footprint.object(2, 9);

  /**
   * Until the past has been asked: no row of an earlier life of the entity has a greater id than
   * this or its start.
   */
  private @Nullable RowId unaskedBound;

  private @Nullable RowId highest;
  private boolean livedBefore;

  /** They all came in commits up to this one. */
  private long upTo;

  /** Notes that the entity may have had rows before, which left at a commit or earlier. */
  GoneRows withEarlierLife(RowId bound, long commit) {
    unaskedBound = bound;
    upTo = Math.max(upTo, commit);
    return this;
  }

  /** Notes that rows of the commits up to one have left. */
  void add(RowId id, long commit) {
    highest = RowId.max(highest, id);
    upTo = Math.max(upTo, commit);
  }

  /**
   * Whether a chunk, which is sorted by row id, could repeat any of them. It is resent if it may
   * repeat a table of this life.
   */
  boolean mayRepeat(StoreId store, Chunk chunk, boolean resent, Past past) {
    boolean anyId = TableRowIds.areIn(chunk);
    RowId first = chunk.rowId(0);
    if (unaskedBound != null
        && (anyId || first.compareTo(RowId.max(unaskedBound, past.highestAtStart())) <= 0)) {
      unaskedBound = null;
      RowId known = past.highest(store, chunk.entity(), upTo);
      livedBefore = known != null;
      highest = known == null ? highest : RowId.max(highest, known);
    }
    return highest != null && (resent || (anyId && livedBefore) || first.compareTo(highest) <= 0);
  }

  /** The chunk's other cells, in the form that {@link ArrivingChunks} gives. */
  List<Chunk> remove(StoreId store, Chunk chunk, Past past, PartitionCommit tally) {
    List<Chunk> left =
        past.unknown(store, chunk, upTo).stream()
            .flatMap(rest -> ArrivingChunks.clean(rest).stream())
            .toList();
    tally.droppedCells += cells(chunk) - left.stream().mapToLong(GoneRows::cells).sum();
    return left;
  }

  private static long cells(Chunk chunk) {
    long cells = 0;
    for (int i = 0; i < chunk.schema().componentCount(); i++) {
      cells += chunk.rowCount() - chunk.cells(i).nullCount();
    }
    return cells;
  }
}

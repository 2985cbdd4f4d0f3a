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
 * A summary of an entity's rows that are no longer in memory. With it, the store consults the
 * {@link Past} only about chunks that could repeat one of those rows. New data that arrives in
 * order never could.
 *
 * <p>An "earlier life" is the entity as it was before it was evicted, or before the hub restarted.
 */
final class GoneRows {
  static final long HEAP_BYTES = Footprint.object(2, 9);

  /**
   * No row of an earlier life has an id above both this and {@link Past#highestAtStart}. Null once
   * the past has been asked for the exact id.
   */
  private @Nullable RowId unaskedBound;

  private @Nullable RowId highest;
  private boolean livedBefore;

  /** All of the rows came in commits up to this one. */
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
   * Whether a chunk, which is sorted by row id, could repeat any of the rows. {@code resent} says
   * that the chunk may repeat a table that was sent in the entity's present life.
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

  /**
   * Returns the chunk's cells that the past does not have, in the form that {@link ArrivingChunks}
   * gives.
   */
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

package dev.millrace.api.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.RowId;
import org.jspecify.annotations.Nullable;

/**
 * A cell that is not null, with the row around it.
 *
 * @param component the position in the chunk's schema
 */
public record CellRef(Chunk chunk, int row, int component) {
  public Cell cell() {
    return requireNonNull(chunk.cell(component, row));
  }

  public RowId rowId() {
    return chunk.rowId(row);
  }

  public boolean isStatic() {
    return chunk.isStatic();
  }

  /** The row's time on a timeline that it is on. */
  public long time(String timeline) {
    return requireNonNull(chunk.times(timeline), timeline).at(row);
  }

  /** Whether this cell outranks another: by time and then row id, with static above any time. */
  public boolean isAfter(CellRef other, String timeline) {
    int order = Boolean.compare(isStatic(), other.isStatic());
    if (order == 0 && !isStatic()) {
      order = Long.compare(time(timeline), other.time(timeline));
    }
    return (order != 0 ? order : chunk.compareRowIds(row, other.chunk, other.row)) > 0;
  }

  /** The one that {@link #isAfter} the other; the first if they rank alike. */
  public static @Nullable CellRef later(@Nullable CellRef a, @Nullable CellRef b, String timeline) {
    return a == null || (b != null && b.isAfter(a, timeline)) ? b : a;
  }
}

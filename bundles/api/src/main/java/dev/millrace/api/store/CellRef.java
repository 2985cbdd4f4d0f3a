package dev.millrace.api.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.RowId;
import org.jspecify.annotations.Nullable;

/**
 * A reference to a cell that is not null, through which its row's id and times can be read too.
 *
 * @param component the component's position in the chunk's schema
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

  /** The row's time on a timeline, which the chunk must have. */
  public long time(String timeline) {
    return requireNonNull(chunk.times(timeline), timeline).at(row);
  }

  /**
   * Whether this cell takes precedence over another. A static cell comes after any temporal one.
   * Otherwise the later time decides, and then the greater row id.
   */
  public boolean isAfter(CellRef other, String timeline) {
    int order = Boolean.compare(isStatic(), other.isStatic());
    if (order == 0 && !isStatic()) {
      order = Long.compare(time(timeline), other.time(timeline));
    }
    return (order != 0 ? order : chunk.compareRowIds(row, other.chunk, other.row)) > 0;
  }

  /**
   * Returns the cell that {@link #isAfter} the other, or {@code a} if neither is. A null argument
   * loses to any cell.
   */
  public static @Nullable CellRef later(@Nullable CellRef a, @Nullable CellRef b, String timeline) {
    return a == null || (b != null && b.isAfter(a, timeline)) ? b : a;
  }
}

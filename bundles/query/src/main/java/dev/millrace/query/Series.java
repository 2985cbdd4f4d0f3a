package dev.millrace.query;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.ComponentSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One component of one entity, as a dataframe query follows it through time. */
final class Series {
  final PathState path;
  final DataframeColumn.Cells column;
  final boolean isClear;

  /** Whether it is one of the default columns, which alone decide the rows. */
  final boolean shown;

  /** Whether it has static data, which then is all that counts. */
  final boolean isStatic;

  /** The static cell, unless a static Clear hides it. */
  final @Nullable CellRef fixed;

  final Latest latest;

  /** The last row of the result in which it had a cell or was cleared. */
  long touchedRow = -1;

  /** The Clear that is its cell in that row, if any. */
  @Nullable CellRef clearedBy;

  /** The columns that take its cells, if the result is wanted as a table. */
  final List<CellOutput> outputs = new ArrayList<>(1);

  /**
   * The bytes of the cell that its column repeats until it is logged again; negative if there is
   * none.
   */
  long heldBytes = -1;

  private @Nullable Cell empty;

  Series(ChunkSource source, PathState path, ComponentSpec component, boolean hasValues) {
    this.path = path;
    this.column = new DataframeColumn.Cells(path.entity, component);
    this.isClear = component.name().equals(Clears.COMPONENT);
    this.shown = hasValues && !isClear;
    this.isStatic = source.staticCell(path.entity, component.name()) != null;
    this.fixed = isStatic ? Queries.latestAt(source, path.entity, component.name(), "", 0) : null;
    this.latest = new Latest(source, path.entity, component.name());
  }

  Cell emptyCell() {
    if (empty == null) {
      empty = Cell.of(column.component().type().element(), List.of());
    }
    return empty;
  }
}

package dev.millrace.query;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.RowRun;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.internal.query.RowMerge;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Latest-at and range queries, with the same answers as Rerun gives. Any thread may call these
 * methods, and may keep the results.
 */
public final class Queries {
  private Queries() {}

  /**
   * Returns a component's value at a time. That is the static cell if there is one, and otherwise
   * the cell with the greatest (time, row id) at or before that time.
   *
   * @return null if there is no such cell, or if a Clear hides it
   */
  public static @Nullable CellRef latestAt(
      ChunkSource source, EntityPath entity, String component, String timeline, long time) {
    CellRef found = stored(source, entity, component, timeline, time);
    if (found == null || !source.mayHaveClears() || component.equals(Clears.COMPONENT)) {
      return found;
    }
    for (EntityPath path = entity; path != null; path = path.parent()) {
      if (Clears.hides(
          stored(source, path, Clears.COMPONENT, timeline, time),
          path.equals(entity),
          found,
          timeline)) {
        return null;
      }
    }
    return found;
  }

  private static @Nullable CellRef stored(
      ChunkSource source, EntityPath entity, String component, String timeline, long time) {
    CellRef fixed = source.staticCell(entity, component);
    return fixed != null ? fixed : source.latestCell(entity, component, timeline, time);
  }

  /**
   * Every cell within a range, in order of time and then of row id. Clears are ignored. If the
   * component has static data, that one cell is the whole answer.
   */
  public static List<CellRef> range(
      ChunkSource source, EntityPath entity, String component, String timeline, TimeRange range) {
    CellRef fixed = source.staticCell(entity, component);
    if (fixed != null) {
      return List.of(fixed);
    }
    RowMerge<EntityPath> rows = new RowMerge<>();
    for (RowRun run : source.runs(entity, timeline, range)) {
      if (run.schema().componentIndex(component) >= 0) {
        rows.add(run, entity);
      }
    }
    List<CellRef> cells = new ArrayList<>();
    ChunkSchema schema = null;
    int column = -1;

    for (RowMerge.Cursor<EntityPath> cursor = rows.first(); cursor != null; cursor = rows.next()) {
      Chunk chunk = cursor.run.chunk();
      int row = cursor.run.row();
      if (!chunk.schema().equals(schema)) {
        schema = chunk.schema();
        column = schema.componentIndex(component);
      }
      // A file's footer, read by itself, may list a cell twice.
      CellRef last = cells.isEmpty() ? null : cells.get(cells.size() - 1);
      if (column >= 0
          && !chunk.cells(column).isNull(row)
          && (last == null || chunk.compareRowIds(row, last.chunk(), last.row()) != 0)) {
        cells.add(new CellRef(chunk, row, column));
      }
    }
    return cells;
  }
}

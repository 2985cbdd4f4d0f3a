package dev.millrace.console;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.cells.CellText;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.text.Ellipsis;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The current values of one entity's components. That is the static value if there is one, and
 * otherwise the latest at the end of the range that is shown.
 */
final class ValuesView {
  private static final int MAX_COMPONENTS = 50;
  private static final int MAX_ITEMS = 24;
  private static final int MAX_CHARS = 2000;

  /** The time is null for a static value. */
  record Value(String component, @Nullable String time, String text) {}

  private ValuesView() {}

  static List<Value> of(ChunkSource recording, EntityPath entity, @Nullable Axis axis)
      throws IOException {
    List<Value> values = new ArrayList<>();
    CellText text = new CellText(MAX_ITEMS);
    for (String component :
        recording.chunks(entity).stream()
            .map(ChunkHandle::schema)
            .distinct()
            .flatMap(schema -> schema.components().stream())
            .map(ComponentSpec::name)
            .distinct()
            .sorted()
            .limit(MAX_COMPONENTS)
            .toList()) {
      CellRef cell = recording.staticCell(entity, component);
      String time = null;
      if (cell == null && axis != null) {
        cell = recording.latestCell(entity, component, axis.timeline().name(), axis.range().max());
        time = cell == null ? null : Long.toString(cell.time(axis.timeline().name()));
      }
      if (cell != null) {
        values.add(
            new Value(
                component,
                time,
                Ellipsis.cut(text.of(cell.cell()), MAX_CHARS) + (text.wasCut() ? " …" : "")));
      }
    }
    return values;
  }
}

package dev.millrace.console;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.RowIdRange;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The lines of text that some entities logged last. It loads the newest chunks, until no other
 * could have a newer line.
 */
final class TextLogView {
  private static final String TEXT = "TextLog:text";
  private static final String LEVEL = "TextLog:level";
  private static final int MAX_LINES = 100;
  private static final int MAX_CHARS = 1000;

  /** The time of logging is in nanoseconds, by the sender's clock. */
  record Line(String entity, long logged, String level, String text) {}

  private TextLogView() {}

  /** The newest first. */
  static List<Line> of(ChunkSource recording, List<EntityPath> entities) {
    NavigableMap<RowId, Line> newest = new TreeMap<>();
    for (EntityPath entity : entities) {
      List<ChunkHandle> chunks = recording.chunks(entity);
      for (int i = chunks.size() - 1; i >= 0; i--) {
        ChunkHandle chunk = chunks.get(i);
        if (chunk.schema().componentIndex(TEXT) >= 0 && mayHaveNewer(chunk.rowIds(), newest)) {
          add(chunk.load(), newest);
        }
      }
    }
    return List.copyOf(newest.descendingMap().values());
  }

  private static boolean mayHaveNewer(@Nullable RowIdRange ids, NavigableMap<RowId, Line> newest) {
    return ids == null || newest.size() < MAX_LINES || ids.last().compareTo(newest.firstKey()) > 0;
  }

  private static void add(Chunk chunk, NavigableMap<RowId, Line> newest) {
    for (int row = chunk.rowCount() - 1, left = MAX_LINES; row >= 0 && left > 0; row--) {
      String text = text(chunk, TEXT, row);
      if (text != null) {
        left--;
        RowId id = chunk.rowId(row);
        newest.put(
            id,
            new Line(
                chunk.entity().toString(),
                id.nanos(),
                Objects.requireNonNullElse(text(chunk, LEVEL, row), ""),
                text));
        if (newest.size() > MAX_LINES) {
          newest.remove(newest.firstKey());
        }
      }
    }
  }

  /** The cell's first instance, if that is text. */
  private static @Nullable String text(Chunk chunk, String component, int row) {
    int column = chunk.schema().componentIndex(component);
    Cell cell = column < 0 ? null : chunk.cell(column, row);
    if (cell == null || cell.size() == 0 || !(cell.get(0) instanceof String text)) {
      return null;
    }
    return text.length() <= MAX_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(MAX_CHARS, -1)) + "…";
  }
}

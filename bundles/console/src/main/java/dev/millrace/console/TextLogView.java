package dev.millrace.console;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.subscriber.series.LogText;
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
  private static final int MAX_LINES = 100;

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
        if (chunk.schema().componentIndex(LogText.TEXT) >= 0
            && mayHaveNewer(chunk.rowIds(), newest)) {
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
      String text = LogText.of(chunk, LogText.TEXT, row);
      if (text != null) {
        left--;
        RowId id = chunk.rowId(row);
        newest.put(
            id,
            new Line(
                chunk.entity().toString(),
                id.nanos(),
                Objects.requireNonNullElse(LogText.of(chunk, LogText.LEVEL, row), ""),
                text));
        if (newest.size() > MAX_LINES) {
          newest.remove(newest.firstKey());
        }
      }
    }
  }
}

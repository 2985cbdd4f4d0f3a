package dev.millrace.subscriber.series;

import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import org.jspecify.annotations.Nullable;

/** The text in Rerun's TextLog, as a table or a page shows it. */
public final class LogText {
  public static final String TEXT = "TextLog:text";
  public static final String LEVEL = "TextLog:level";
  private static final int MAX_CHARS = 1000;

  private LogText() {}

  /** Returns a cell's first instance, shortened if it is long, or null if that is not text. */
  public static @Nullable String of(Chunk chunk, String component, int row) {
    String text = whole(chunk, component, row);
    return text == null || text.length() <= MAX_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(MAX_CHARS, -1)) + "…";
  }

  /** Like {@link #of}, without shortening. */
  public static @Nullable String whole(Chunk chunk, String component, int row) {
    int column = chunk.schema().componentIndex(component);
    Cell cell = column < 0 ? null : chunk.cell(column, row);
    return cell != null && cell.size() > 0 && cell.get(0) instanceof String text ? text : null;
  }
}

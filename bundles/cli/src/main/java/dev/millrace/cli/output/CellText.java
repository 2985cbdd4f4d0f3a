package dev.millrace.cli.output;

import dev.millrace.chunk.Cell;
import dev.millrace.chunk.arrow.Column;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A cell as one piece of text: a lone instance bare, and anything else as a JSON list. */
public final class CellText {
  private final Json json = new Json();
  private final long maxItems;

  /** It writes no more than so many list items of one cell. */
  public CellText(long maxItems) throws IOException {
    this.maxItems = maxItems;
  }

  /** The cell's one instance, if that is shown as a string and not as JSON. */
  static @Nullable String loneString(Cell cell) {
    Column.Slot lone = cell.size() == 1 ? cell.values().resolve(cell.start()) : null;
    return lone == null ? null : CellJson.text(lone);
  }

  public String of(Cell cell) throws IOException {
    String string = loneString(cell);
    if (string != null) {
      return string;
    }
    if (cell.size() != 1 || cell.values().resolve(cell.start()) == null) {
      return json.text(
          out ->
              new CellJson(out, maxItems)
                  .list(cell.values(), cell.start(), cell.start() + cell.size()));
    }
    String text = json.text(out -> new CellJson(out, maxItems).value(cell.values(), cell.start()));
    // JSON has to quote NaN and the infinities.
    return text.startsWith("\"") ? text.substring(1, text.length() - 1) : text;
  }
}

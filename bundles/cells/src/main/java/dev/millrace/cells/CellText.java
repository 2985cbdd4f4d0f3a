package dev.millrace.cells;

import dev.millrace.chunk.Cell;
import dev.millrace.chunk.arrow.Column;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Turns a cell into text. A cell with one instance is shown as that value, and any other cell as a
 * JSON list.
 */
public final class CellText {
  /** A range of a column's values. */
  public record Instances(Column values, int from, int to) {
    public Column.@Nullable Slot lone() {
      return to - from == 1 ? values.resolve(from) : null;
    }

    /** The one instance, if that is shown as a string and not as JSON. */
    public @Nullable String loneString() {
      Column.Slot lone = lone();
      return lone == null ? null : CellJson.text(lone);
    }
  }

  private final Json json = new Json();
  private final long maxItems;
  private boolean cut;

  /** Creates a formatter that writes at most {@code maxItems} list items of each cell. */
  public CellText(long maxItems) throws IOException {
    this.maxItems = maxItems;
  }

  public String of(Cell cell) throws IOException {
    return of(new Instances(cell.values(), cell.start(), cell.start() + cell.size()));
  }

  public String of(Instances cell) throws IOException {
    String string = cell.loneString();
    cut = false;
    if (string != null) {
      return string;
    }
    String text =
        json.text(
            out -> {
              CellJson writer = new CellJson(out, maxItems);
              if (cell.lone() == null) {
                writer.list(cell.values, cell.from, cell.to);
              } else {
                writer.value(cell.values, cell.from);
              }
              cut = writer.wasCut();
            });
    // JSON has to quote NaN and the infinities.
    return text.startsWith("\"") ? text.substring(1, text.length() - 1) : text;
  }

  /** Whether list items were left out of the last cell. */
  public boolean wasCut() {
    return cut;
  }
}

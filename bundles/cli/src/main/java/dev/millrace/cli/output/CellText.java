package dev.millrace.cli.output;

import dev.millrace.chunk.Cell;
import dev.millrace.chunk.arrow.Column;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A cell as one piece of text: a lone instance bare, and anything else as a JSON list. */
public final class CellText {
  /** A range of a column's values. */
  record Instances(Column values, int from, int to) {
    Column.@Nullable Slot lone() {
      return to - from == 1 ? values.resolve(from) : null;
    }

    /** The one instance, if that is shown as a string and not as JSON. */
    @Nullable String loneString() {
      Column.Slot lone = lone();
      return lone == null ? null : CellJson.text(lone);
    }
  }

  private final Json json = new Json();
  private final long maxItems;

  /** It writes no more than so many list items of one cell. */
  public CellText(long maxItems) throws IOException {
    this.maxItems = maxItems;
  }

  public String of(Cell cell) throws IOException {
    return of(new Instances(cell.values(), cell.start(), cell.start() + cell.size()));
  }

  String of(Instances cell) throws IOException {
    String string = cell.loneString();
    if (string != null) {
      return string;
    }
    if (cell.lone() == null) {
      return json.text(out -> new CellJson(out, maxItems).list(cell.values, cell.from, cell.to));
    }
    String text = json.text(out -> new CellJson(out, maxItems).value(cell.values, cell.from));
    // JSON has to quote NaN and the infinities.
    return text.startsWith("\"") ? text.substring(1, text.length() - 1) : text;
  }
}

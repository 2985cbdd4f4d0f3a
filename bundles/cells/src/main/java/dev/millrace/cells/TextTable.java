package dev.millrace.cells;

import dev.millrace.chunk.text.Printable;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Prints rows in aligned columns as they arrive. The first rows are held back, and decide the
 * columns' widths.
 */
public final class TextTable {
  /** The usual width beyond which values are cut short. Headers are never cut. */
  public static final int MAX_WIDTH = 60;

  private static final int SAMPLE_CELLS = 50_000;

  private final Writer out;
  private final int maxWidth;
  private final int[] widths;
  private final List<List<String>> held = new ArrayList<>();
  private boolean settled;

  public TextTable(Writer out, List<String> headers, int maxWidth) {
    this.out = out;
    this.maxWidth = maxWidth;
    this.widths = new int[headers.size()];
    hold(headers.stream().map(Printable::of).toList());
  }

  /** A table that cuts nothing short. */
  public TextTable(Writer out, String... headers) {
    this(out, List.of(headers), Integer.MAX_VALUE);
  }

  public void row(String... values) throws IOException {
    row(List.of(values));
  }

  public void row(List<String> values) throws IOException {
    List<String> shown = values.stream().map(this::shown).toList();
    if (settled) {
      write(shown);
    } else {
      hold(shown);
      if ((long) held.size() * widths.length >= SAMPLE_CELLS) {
        finish();
      }
    }
  }

  private String shown(String value) {
    String text = Printable.of(value);
    boolean fits = text.length() <= maxWidth || text.codePointCount(0, text.length()) <= maxWidth;
    return fits ? text : text.substring(0, text.offsetByCodePoints(0, maxWidth - 1)) + "…";
  }

  private void hold(List<String> values) {
    held.add(values);
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], width(values.get(i)));
    }
  }

  /** Writes the rows that are still held back. */
  public void finish() throws IOException {
    if (!settled) {
      settled = true;
      held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
      for (List<String> values : held) {
        write(values);
      }
      held.clear();
    }
  }

  private void write(List<String> values) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      line.append(values.get(i))
          .append(" ".repeat(2 + Math.max(0, widths[i] - width(values.get(i)))));
    }
    out.write(line.toString().stripTrailing());
    out.write('\n');
  }

  /**
   * The width of the text on a terminal, where East Asian characters and emoji take two columns.
   */
  private static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60);
      width += wide ? 2 : c >= 0x300 && Character.getType(c) == Character.NON_SPACING_MARK ? 0 : 1;
    }
    return width;
  }
}

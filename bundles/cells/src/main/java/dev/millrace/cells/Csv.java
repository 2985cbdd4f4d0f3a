package dev.millrace.cells;

import dev.millrace.chunk.text.Printable;

/**
 * Makes fields for RFC 4180 CSV.
 *
 * @param guardFormulas whether text that a spreadsheet would run gets an apostrophe before it
 * @param forScreen whether control characters are escaped, since a terminal would act on them
 */
public record Csv(boolean guardFormulas, boolean forScreen) {
  /** The field for a user's text. Empty text is quoted, to tell it from a null. */
  String text(String value) {
    String safe = guardFormulas && looksLikeFormula(value) ? "'" + value : value;
    return value.isEmpty() ? "\"\"" : quoted(forScreen ? Printable.of(safe) : safe);
  }

  private static boolean looksLikeFormula(String text) {
    String start = text.stripLeading();
    return text.startsWith("\t")
        || text.startsWith("\r")
        || (!start.isEmpty() && "=+-@＝＋－＠".indexOf(start.charAt(0)) >= 0);
  }

  /** Semicolons and tabs are quoted too, for the spreadsheets that would split at them. */
  static String quoted(String value) {
    for (int i = 0; i < value.length(); i++) {
      if (",\"\n\r;\t".indexOf(value.charAt(i)) >= 0) {
        return '"' + value.replace("\"", "\"\"") + '"';
      }
    }
    return value;
  }
}

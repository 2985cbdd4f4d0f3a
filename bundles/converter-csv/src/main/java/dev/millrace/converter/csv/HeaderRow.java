package dev.millrace.converter.csv;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the header among a file's first rows, below any title. */
final class HeaderRow {
  private static final int MAX_TITLE_ROWS = 100;

  private HeaderRow() {}

  static boolean isValue(String field) {
    String text = Numbers.strip(field);
    return Stream.of(TextInterpretation.values()).anyMatch(reading -> reading.read(text) != null);
  }

  /**
   * Returns its position among the rows, none of which is blank.
   *
   * @param afterBlank the rows that follow a blank one
   * @param width the usual number of fields
   */
  static int find(List<List<String>> rows, BitSet afterBlank, int width) {
    List<List<String>> sample =
        rows.subList(rows.size() - Math.min((rows.size() + 1) / 2, MAX_TITLE_ROWS), rows.size());
    int[] typed =
        IntStream.range(0, width)
            .filter(
                column ->
                    2
                            * sample.stream()
                                .filter(row -> column < row.size() && isValue(row.get(column)))
                                .count()
                        > sample.size())
            .toArray();
    int used =
        (int)
            IntStream.range(0, width)
                .filter(
                    column ->
                        2
                                * sample.stream()
                                    .filter(
                                        row ->
                                            column < row.size()
                                                && !Numbers.strip(row.get(column)).isEmpty())
                                    .count()
                            > sample.size())
                .count();
    int named = -1;
    int untitled = -1;
    for (int i = 0; i < Math.min(rows.size(), MAX_TITLE_ROWS); i++) {
      List<String> row = rows.get(i);
      boolean title = isTitle(row, used, width);
      if (untitled < 0 && !title) {
        untitled = i;
      }
      if (typed.length == 0
          || (!title
              && IntStream.of(typed)
                  .allMatch(column -> column < row.size() && isValue(row.get(column)))
              && (typed.length == used
                  || named < 0
                  || !isAboveHeader(rows, afterBlank, i, typed)))) {
        if (untitled >= 0) {
          break;
        }
      } else if (!title
          && namesColumns(row, typed)
          && (named < 0 || (afterBlank.get(i) && !row.equals(rows.get(named))))) {
        named = i;
      }
    }
    return named >= 0 ? named : Math.max(untitled, 0);
  }

  /**
   * Whether a row such as "Rate,100" belongs to a block of settings, which a blank row and a header
   * follow.
   */
  private static boolean isAboveHeader(
      List<List<String>> rows, BitSet afterBlank, int row, int[] typed) {
    int next = afterBlank.nextSetBit(row + 1);
    return next >= 0
        && next < Math.min(rows.size() / 2, MAX_TITLE_ROWS)
        && namesColumns(rows.get(next), typed);
  }

  /**
   * Whether it has a name above each column of numbers or dates, but perhaps the first, which
   * pandas leaves unnamed.
   */
  private static boolean namesColumns(List<String> row, int[] typed) {
    return row.stream().noneMatch(HeaderRow::isValue)
        && IntStream.of(typed)
            .allMatch(
                column ->
                    column == 0
                        || (column < row.size() && !Numbers.strip(row.get(column)).isEmpty()));
  }

  /** A title has too few fields, or is padded with empty ones. */
  private static boolean isTitle(List<String> row, int used, int width) {
    int filled = Dialect.filled(row);
    return row.size() < used
        || (row.get(0).startsWith("#") && row.size() != width)
        || (filled < used
            && filled <= 2
            && Dialect.filled(row.subList(0, filled)) == filled
            && (filled == 1 || used > 3));
  }
}

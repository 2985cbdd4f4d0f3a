package dev.millrace.converter.csv;

import java.util.List;
import java.util.stream.IntStream;

/** Finds the header of a table whose rows begin with text, below any title. */
final class HeaderRow {
  private HeaderRow() {}

  /**
   * Returns its position among the rows, or that of the first row if there is no header. The width
   * is the usual number of fields.
   */
  static int find(List<Line> rows, int width) {
    List<Line> sample =
        rows.subList(rows.size() - Math.min((rows.size() + 1) / 2, 100), rows.size());
    int[] typed = Line.typed(sample, width);
    int used =
        (int)
            IntStream.range(0, width)
                .filter(
                    column ->
                        2 * sample.stream().filter(row -> !row.get(column).isEmpty()).count()
                            > sample.size())
                .count();
    int named = -1;
    int untitled = -1;
    for (int i = 0; i < rows.size(); i++) {
      Line row = rows.get(i);
      boolean title = isTitle(row, used, width);
      if (untitled < 0 && !title) {
        untitled = i;
      }
      if (typed.length == 0
          || (!title
              && IntStream.of(typed).allMatch(row::hasValue)
              && (typed.length == used || named < 0 || !isAboveHeader(rows, i, typed)))) {
        if (untitled >= 0) {
          break;
        }
      } else if (!title
          && namesColumns(row, typed)
          && (named < 0 || (row.afterBlank() && !row.fields().equals(rows.get(named).fields())))) {
        named = i;
      }
    }
    return named >= 0 ? named : Math.max(untitled, 0);
  }

  /**
   * Whether a row such as "Rate,100" belongs to a block of settings, which a blank row and a header
   * follow.
   */
  private static boolean isAboveHeader(List<Line> rows, int row, int[] typed) {
    return rows.subList(row + 1, Math.max(row + 1, rows.size() / 2)).stream()
        .filter(Line::afterBlank)
        .findFirst()
        .filter(next -> namesColumns(next, typed))
        .isPresent();
  }

  /**
   * Whether it has a name above each column of numbers or dates, but perhaps the first, which
   * pandas leaves unnamed.
   */
  private static boolean namesColumns(Line row, int[] typed) {
    return row.fields().stream().noneMatch(Line::isValue)
        && IntStream.of(typed).allMatch(column -> column == 0 || !row.get(column).isEmpty());
  }

  /** A title has too few fields, or is padded with empty ones. */
  private static boolean isTitle(Line row, int used, int width) {
    int filled = row.filled();
    return row.size() < used
        || (row.isComment() && row.size() != width)
        || (filled < used
            && filled <= 2
            && row.fields().subList(0, filled).stream().noneMatch(String::isEmpty)
            && (filled == 1 || used > 3));
  }
}

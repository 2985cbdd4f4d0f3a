package dev.millrace.converter.csv;

import dev.millrace.chunk.error.MalformedDataException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The delimiter of a file, as found from a sample of its first lines.
 *
 * @param lines the sample, split at this delimiter
 * @param numbered the lines that begin with a number or a time, as the rows of a log do and its
 *     preamble does not
 */
record Dialect(char delimiter, List<Line> lines, List<Line> numbered) {
  /**
   * If several fit equally well, the earliest is taken. The comma is last because it may be a
   * decimal comma.
   */
  private static final String DELIMITERS = "\t;|,";

  /**
   * Finds the delimiter, unless the user has given one.
   *
   * @param whole whether the sample reaches the end of the file
   * @param linesBefore the number of lines in the file before the sample
   */
  static Dialect of(String start, boolean whole, long linesBefore, @Nullable Character given) {
    Function<Character, Dialect> split = delimiter -> split(delimiter, start, whole, linesBefore);
    if (given != null
        || (start.startsWith("sep=")
            && start.length() > 4
            && DELIMITERS.indexOf(start.charAt(4)) >= 0)) {
      return split.apply(given != null ? given : start.charAt(4));
    }
    List<String> lines = start.lines().filter(line -> !line.isBlank()).toList();
    if (lines.size() > 1
        && lines.get(0).chars().noneMatch(c -> DELIMITERS.indexOf(c) >= 0)
        && !lines.get(0).startsWith("#")
        && lines.subList(1, Math.max(2, lines.size() - 1)).stream()
            .allMatch(line -> line.strip().matches("-?\\d+(,\\d+)?"))) {
      return split.apply(';'); // one column, perhaps of decimal commas
    }
    Dialect best = null;
    for (int i = 0; i < DELIMITERS.length(); i++) {
      Dialect tried =
          start.indexOf(DELIMITERS.charAt(i)) < 0 ? null : split.apply(DELIMITERS.charAt(i));
      best =
          tried != null
                  && (tried.agreeing() > 0 || agreeing(tried.numbered) > 1)
                  && (best == null || tried.fitsBetterThan(best))
              ? tried
              : best;
    }
    // A file of one column may hold anything but an unquoted comma.
    best = best != null ? best : split.apply(',');
    Dialect spaced = start.indexOf(' ') < 0 ? best : split.apply(Rows.SPACES);
    return spaced.hasColumnsThatEscape(best) ? spaced : best;
  }

  private static Dialect split(char delimiter, String start, boolean whole, long linesBefore) {
    List<Line> lines = new ArrayList<>();
    Rows rows = new Rows(new StringReader(start), delimiter, linesBefore, true, true);
    long nextLine = linesBefore + 1;
    try {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        List<String> fields = row.fields();
        if (!start.startsWith("sep=") || row.line > linesBefore + 1) {
          lines.add(new Line(fields, row.line, row.line > nextLine));
        }
        nextLine =
            row.line
                + 1
                + fields.stream().mapToLong(field -> Math.max(0, field.lines().count() - 1)).sum();
      }
    } catch (MalformedDataException reportedWhenTheFileIsRead) {
      // The lines before it still tell the layout.
    }
    if (!whole && lines.size() > 1) {
      lines.remove(lines.size() - 1); // the sample may have cut it short
    }
    return new Dialect(delimiter, lines, lines.stream().filter(Line::beginsWithValue).toList());
  }

  /** How many of some lines have their usual number of fields, if that is more than one. */
  private static long agreeing(List<Line> lines) {
    int width = Line.usualWidth(lines);
    return width > 1 ? lines.stream().filter(line -> line.size() == width).count() : 0;
  }

  private long agreeing() {
    return agreeing(
        lines.stream().filter(line -> !line.isComment() || numbered.isEmpty()).toList());
  }

  /** A long preamble may have a delimiter of its own, so the rows of values decide first. */
  private boolean fitsBetterThan(Dialect other) {
    long own = agreeing(numbered);
    long theirs = agreeing(other.numbered);
    return (own > 2 * theirs + 1 || theirs > 2 * own + 1)
        ? own > theirs
        : agreeing() > other.agreeing();
  }

  /**
   * Whether splitting at spaces finds regular columns of values, which the other way leaves stuck
   * together.
   */
  private boolean hasColumnsThatEscape(Dialect other) {
    List<Line> own = lastLines();
    List<Line> theirs = other.lastLines();
    int width = Line.usualWidth(own);
    int otherWidth = Line.usualWidth(theirs);
    int typed = Line.typed(own, width).length;
    int otherTyped = Line.typed(theirs, otherWidth).length;
    boolean regular = width > 1 && 5 * agreeing(own) >= 4L * own.size() - 4;
    // Lines such as "2024-03-01 10:00" or "1 234" are one value, unless no header says so.
    boolean single =
        otherWidth == 1
            && otherTyped == 1
            && !other.lines.get(0).beginsWithValue()
            && lines.get(0).asNames(delimiter).size() != width;
    boolean isDate =
        otherWidth == 1
            && otherTyped == 1
            && theirs.get(0).get(0).contains(":")
            && other.lines.get(0).beginsWithValue();
    return regular
        && typed > otherTyped
        && !single
        && !isDate
        && (otherWidth == 1 || typed == width);
  }

  /** Some of the lines that are surely rows. */
  List<Line> lastLines() {
    List<Line> rows =
        numbered.size() > 1 ? numbered : lines.stream().filter(line -> !line.isComment()).toList();
    return rows.subList(
        rows.size() - Math.min(numbered.size() > 1 ? rows.size() : (rows.size() + 1) / 2, 50),
        rows.size());
  }

  /**
   * Whether the sample reaches the rows of values, so that a longer sample would show nothing new.
   */
  boolean hasReachedRows() {
    return lines.size() >= 20
        && (numbered.size() >= 10
            || Line.typed(lastLines(), Line.usualWidth(lastLines())).length > 1);
  }

  boolean isConvincing() {
    return agreeing(numbered) >= 2
        || (delimiter != Rows.SPACES && agreeing() >= 2 && agreeing() * 2 > lines.size());
  }
}

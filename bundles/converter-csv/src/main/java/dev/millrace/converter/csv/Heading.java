package dev.millrace.converter.csv;

import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.text.ColumnNames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The header of a table, and the line at which its rows begin.
 *
 * @param labels the header and then any rows of units; none if the table has no header
 * @param firstLine where the rows begin, at the earliest
 * @param width the usual number of fields in a row
 */
record Heading(List<Line> labels, long firstLine, int width) {
  /** So many rows of values may stand in a preamble, such as a date or a count of channels. */
  private static final int MAX_STRAY_VALUES = 3;

  /**
   * Finds the header, or takes the one on the first of the lines.
   *
   * @param given what the user has said: null for nothing, and 0 that there is no header
   * @throws MalformedDataException if more than one line could be the header
   */
  static Heading of(Dialect dialect, @Nullable Integer given) {
    List<Line> lines = dialect.lines();
    int width = Line.usualWidth(dialect.lastLines());
    if (given != null) {
      return given == 0 ? new Heading(List.of(), 1, width) : withUnits(dialect, 0, width, true);
    }
    Heading found = aboveNumbered(dialect, width);
    if (found != null) {
      return found;
    }
    int usual = Line.usualWidth(lines);
    int at = HeaderRow.find(lines, usual);
    return isHeader(lines.get(at), Line.typed(dialect.lastLines(), usual))
        ? withUnits(dialect, at, usual, false)
        : new Heading(List.of(), lines.get(at).number(), usual);
  }

  private static Heading withUnits(Dialect dialect, int at, int width, boolean given) {
    List<Line> lines = dialect.lines();
    int[] typed = Line.typed(dialect.lastLines(), width);
    List<Line> labels = new ArrayList<>(List.of(lines.get(at).asNames(dialect.delimiter())));
    for (Line line : lines.subList(at + 1, Math.min(lines.size(), at + 4))) {
      boolean labelled =
          IntStream.of(typed).noneMatch(line::hasValue)
              && IntStream.of(typed).anyMatch(column -> !ColumnGuess.isMissing(line.get(column)));
      if (!labelled || !(UnitRows.isOne(line) || (given && typed[0] == 0))) {
        break;
      }
      labels.add(line);
    }
    return below(labels, width);
  }

  private static Heading below(List<Line> labels, int width) {
    Line last = labels.get(labels.size() - 1);
    return new Heading(
        labels,
        last.number()
            + 1
            + last.fields().stream()
                .mapToLong(field -> Math.max(0, field.lines().count() - 1))
                .sum(),
        width);
  }

  /** For a log, whose rows begin with a number or a time. Null for any other table. */
  private static @Nullable Heading aboveNumbered(Dialect dialect, int width) {
    List<Line> lines = dialect.lines();
    int start =
        IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).beginsWithValue() && lines.get(i).size() == width)
            .findFirst()
            .orElse(-1);
    if (start < 0) {
      return null;
    }
    List<Line> rest =
        lines.subList(start, lines.size()).stream().filter(line -> !line.isComment()).toList();
    int[] typed = Line.typed(dialect.lastLines(), width);
    while (start > 0 && isRow(lines.get(start - 1), typed, width)) {
      start--;
    }
    List<Line> above = lines.subList(0, start);
    if (2 * rest.stream().filter(Line::beginsWithValue).count() <= rest.size()
        || (typed.length < 2
            && width > 1
            && start > 1
            && !above.stream().allMatch(Line::isComment))) {
      return null;
    }
    List<Line> plain =
        above.stream()
            .filter(line -> !line.isComment())
            .map(line -> line.asNames(dialect.delimiter()))
            .filter(line -> line.size() > 0)
            .toList();
    List<Line> comments =
        above.stream()
            .filter(Line::isComment)
            .map(line -> line.asNames(dialect.delimiter()))
            .filter(
                line ->
                    line.size() == width
                        && line.fields().stream().anyMatch(name -> name.matches(".*\\p{L}.*")))
            .toList();
    List<Line> labels = labelsAtEnd(plain, typed, width, dialect.delimiter());
    if (!labels.isEmpty()) {
      requireClear(labels.get(0), plain, typed, width);
    } else if (!comments.isEmpty()
        && (plain.isEmpty()
            || plain.get(plain.size() - 1).number() < comments.get(comments.size() - 1).number())) {
      labels = labelsAtEnd(comments, typed, width, dialect.delimiter());
    }
    if (labels.isEmpty()
        && !plain.isEmpty()
        && plain.get(plain.size() - 1).filled() > 1
        && (dialect.delimiter() != Rows.SPACES || plain.size() == 1)) {
      return null;
    } else if (above.stream().filter(Line::beginsWithValue).count() > MAX_STRAY_VALUES) {
      throw new MalformedDataException(
          "rows of values stand above line "
              + lines.get(start).number()
              + " too, and have another number of fields; say with ‹header-line› where the table begins");
    }
    return new Heading(
        labels,
        labels.isEmpty() ? lines.get(start).number() : below(labels, width).firstLine,
        width);
  }

  /**
   * Whether a line just above the first full row is a row too, which lacks some fields or its time.
   */
  private static boolean isRow(Line line, int[] typed, int width) {
    return line.beginsWithValue()
        ? line.size() > 1 || width <= 2
        : ColumnGuess.isMissing(line.get(0))
            && IntStream.of(typed).anyMatch(line::hasValue)
            && !countsColumns(line, typed);
  }

  /** The header and its rows of units, if some lines end in them. */
  private static List<Line> labelsAtEnd(List<Line> lines, int[] typed, int width, char delimiter) {
    int at = lines.size() - 1;
    while (at > 0
        && lines.size() - at < 4
        && UnitRows.isOne(lines.get(at))
        && (names(lines.get(at - 1), typed, width)
            || (at > 1 && UnitRows.isOne(lines.get(at - 1))))) {
      at--;
    }
    return at >= 0
            && names(lines.get(at), typed, width)
            && (delimiter != Rows.SPACES || lines.get(at).size() == width)
        ? lines.subList(at, lines.size())
        : List.of();
  }

  /**
   * Whether it has a name above each column of values, but perhaps the first, which pandas leaves
   * unnamed.
   */
  private static boolean names(Line line, int[] typed, int width) {
    int[] others = IntStream.of(typed).filter(column -> column > 0).toArray();
    return !line.hasValue(0)
        && line.size() >= Math.min(width, 2)
        && IntStream.of(others).noneMatch(column -> line.get(column).isEmpty())
        && (others.length == 0
            || !IntStream.of(others).allMatch(line::hasValue)
            || countsColumns(line, typed)
            || ColumnNames.isTime(line.get(0)));
  }

  /** Whether its values rise as those of a header do that counts channels, years or wavelengths. */
  private static boolean countsColumns(Line line, int[] typed) {
    List<String> names =
        IntStream.of(typed).mapToObj(line::get).filter(name -> name.matches("\\d{1,9}")).toList();
    boolean inSteps =
        IntStream.range(1, names.size())
            .allMatch(
                i -> Integer.parseInt(names.get(i)) == Integer.parseInt(names.get(i - 1)) + 1);
    return names.size() == IntStream.of(typed).filter(line::hasValue).count()
        && inSteps
        && (names.size() > 2
            || (names.size() == 2 && Integer.parseInt(names.get(0)) <= 1)
            || (!names.isEmpty() && names.get(0).matches("(19|20)\\d\\d")));
  }

  /**
   * Refuses a header that has an equally good one above it. The lower row could hold units that are
   * not known here, or the upper one could be a title.
   */
  private static void requireClear(Line header, List<Line> lines, int[] typed, int width) {
    int at = lines.indexOf(header);
    Line upper = at > 0 && !header.afterBlank() ? lines.get(at - 1) : null;
    if (upper != null
        && upper.size() == header.size()
        && upper.filled() == header.filled()
        && names(upper, typed, width)
        && (width > 2 || at == 1 || upper.afterBlank())
        && width > 1
        && (!ColumnNames.isTime(header.get(0)) || ColumnNames.isTime(upper.get(0)))) {
      throw new MalformedDataException(
          "lines "
              + upper.number()
              + " and "
              + header.number()
              + " could both name the columns; say which with ‹header-line› "
              + upper.number()
              + " or ‹header-line› "
              + header.number());
    }
  }

  /**
   * A line that has a value wherever the rows have one is a row itself, whatever text it has
   * elsewhere.
   */
  private static boolean isHeader(Line line, int[] typed) {
    if (line.fields().stream().allMatch(name -> name.isEmpty() || Line.isValue(name))) {
      return countsColumns(line, typed) && line.get(0).isEmpty();
    } else if (typed.length == 0
        || IntStream.of(typed)
            .anyMatch(column -> !line.hasValue(column) && !ColumnGuess.isMissing(line.get(column)))
        || IntStream.of(typed).noneMatch(line::hasValue)
        || countsColumns(line, typed)) {
      return true;
    } else if (IntStream.of(typed).mapToObj(line::get).allMatch(name -> name.matches("\\d{1,4}"))) {
      throw new MalformedDataException(
          "line "
              + line.number()
              + " could name the columns, or be the first row; say which with ‹header-line› "
              + line.number()
              + " or ‹header-line› 0");
    }
    return false;
  }

  /** Adds notes on anything that may surprise the user, such as skipped lines. */
  void explain(Dialect dialect, boolean given, Consumer<String> notes) {
    long first = labels.isEmpty() ? firstLine : labels.get(0).number();
    boolean skips =
        dialect.lines().stream().anyMatch(line -> line.number() < first && !line.isComment());
    if (!given && labels.isEmpty()) {
      notes.accept(
          (skips
                  ? "its rows begin on line " + first + " and have no header"
                  : "its first row holds values")
              + ", so the columns are called column_1 and so on");
    } else if (!given && skips) {
      notes.accept(
          "the header is taken from line "
              + first
              + ", and what stands above it is left out; ‹header-line› names another");
    }
    if (labels.size() > 1) {
      notes.accept("line " + labels.get(1).number() + " is taken for the columns' units");
    }
  }
}

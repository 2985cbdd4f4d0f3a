package dev.millrace.converter.csv;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableListener;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file twice: first to find the columns' types, which even the last row may change, and
 * then for the values.
 */
final class CsvTable implements TableReader {
  static final String CHANGED = "it has changed while it was read";
  static final int BATCH_ROWS = 8192;
  static final int BATCH_CHARS = 4 << 20;

  private final String name;
  private final CsvFile file;
  private final TableListener listener;
  private final ColumnGuess[] columns;

  /** The columns whose values must be times, so that a row without one is bad. */
  private final int[] times;

  private final TableSchema schema;
  private final Rows rows;

  /** The lines of the rows that the first reading has left out, in order. */
  private final Queue<Long> leftOut = new ArrayDeque<>();

  private int fewestFields;

  static TableReader open(ByteSource bytes, TextHints hints, TableListener listener) {
    try {
      CsvFile file = new CsvFile(bytes, hints, listener.notes());
      NumberTable numbers = NumberTable.of(file, hints);
      return numbers != null ? numbers : new CsvTable(file, hints, listener);
    } catch (IOException | UncheckedIOException | MalformedDataException e) {
      throw failure(bytes.name(), e);
    }
  }

  CsvTable(CsvFile file, TextHints hints, TableListener listener) throws IOException {
    this.name = file.bytes.name();
    this.file = file;
    this.listener = listener;
    columns = file.columns();
    List<Line> sample = file.sampleRows();
    times =
        IntStream.range(0, columns.length)
            .filter(
                i ->
                    columns[i].isTime(hints)
                        && 2 * sample.stream().filter(line -> line.hasValue(i)).count()
                            > sample.size())
            .toArray();
    survey();
    settle(hints);
    schema =
        new TableSchema(
            Stream.of(columns)
                .filter(column -> !column.isUnused())
                .map(ColumnGuess::field)
                .toList(),
            Map.of());
    rows = file.rows();
  }

  private void survey() throws IOException {
    Rows all = file.rows();
    long firstShort = 0;
    for (Row row = all.next(); row != null; row = all.next()) {
      if (!file.isData(row)) {
        continue;
      } else if (all.isUnfinished() && (all.stopsInQuote() || isCutOff(row))) {
        leftOut.add(row.line);
        listener
            .warnings()
            .accept(
                new InputException(
                    name,
                    "line "
                        + row.line
                        + ": truncated: the file ends inside this row, which is left out"));
        continue;
      }
      String fault = faultOf(row);
      if (fault != null) {
        leftOut.add(row.line);
        listener.badRows().handle(InputException.inRow(name, "line " + row.line, fault));
        continue;
      }
      firstShort =
          firstShort == 0 && row.size() < Math.min(file.heading.width(), columns.length)
              ? row.line
              : firstShort;
      fewestFields = fewestFields == 0 ? row.size() : Math.min(fewestFields, row.size());
      for (ColumnGuess column : columns) {
        column.see(row);
      }
    }
    if (firstShort > 0) {
      listener
          .notes()
          .accept(
              "line "
                  + firstShort
                  + " is the first with fewer fields than the header; those that it lacks are null");
    }
  }

  /**
   * Whether a last line without a line break was cut off. Many programs omit that break on purpose,
   * so the row must also lack fields or end in a broken value.
   */
  private boolean isCutOff(Row row) {
    int last = row.size() - 1;
    return row.size() < fewestFields
        || (last < columns.length
            && fewestFields > 0
            && !row.isEmpty(last)
            && "0123456789+-".indexOf(row.get(last).charAt(0)) >= 0
            && columns[last].wouldBecomeText(row));
  }

  private @Nullable String faultOf(Row row) {
    char delimiter = file.dialect.delimiter();
    if (!row.isEmptyFrom(columns.length)
        || (delimiter == Rows.SPACES && row.size() < file.heading.width())) {
      return "it has "
          + row.size()
          + " fields, and "
          + (file.heading.labels().isEmpty() ? "most rows have " : "the header has ")
          + columns.length
          + (row.size() > columns.length
              ? "; a value with a '" + delimiter + "' in it needs quotes"
              : "");
    }
    for (int column : times) {
      if (columns[column].wouldBecomeText(row)) {
        return "'"
            + row.get(column)
            + "' in column '"
            + columns[column].name
            + "' is no time like those in the other rows";
      }
    }
    return null;
  }

  private void settle(TextHints hints) {
    Boolean comma = shown(TextInterpretation.DECIMAL_COMMA, TextInterpretation.DECIMAL_POINT);
    Boolean dayFirst = shown(TextInterpretation.DAY_FIRST, TextInterpretation.MONTH_FIRST);
    for (ColumnGuess column : columns) {
      TextInterpretation dates =
          hints.dates() != null
              ? TextInterpretation.valueOf(hints.dates().name())
              : dayFirst == null || column.mayBeginWithYear()
                  ? null
                  : dayFirst ? TextInterpretation.DAY_FIRST : TextInterpretation.MONTH_FIRST;
      column.settle(
          hints.decimalComma() != null
              ? hints.decimalComma()
              : column.decimalComma(file.dialect.delimiter(), comma),
          dates,
          column.isTime(hints),
          listener.notes());
    }
  }

  /**
   * True if the unambiguous columns all fit the first interpretation, false if they all fit the
   * other, and null if there are none or they disagree.
   */
  private @Nullable Boolean shown(TextInterpretation one, TextInterpretation other) {
    boolean first = Stream.of(columns).anyMatch(column -> column.shows(one, other));
    return first == Stream.of(columns).anyMatch(column -> column.shows(other, one)) ? null : first;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public @Nullable List<Column> next() {
    ColumnBuilder[] builders =
        Stream.of(columns)
            .map(column -> new ColumnBuilder(column.field().type()))
            .toArray(ColumnBuilder[]::new);
    int count = 0;
    try {
      Row row;
      for (long chars = 0;
          count < BATCH_ROWS && chars < BATCH_CHARS && (row = rows.next()) != null; ) {
        if (!leftOut.isEmpty() && leftOut.element() == row.line) {
          leftOut.remove();
        } else if (file.isData(row)) {
          for (int i = 0; i < columns.length; i++) {
            columns[i].add(builders[i], row);
          }
          chars += row.start(row.size()) + columns.length;
          count++;
        }
      }
    } catch (UncheckedIOException | MalformedDataException | NumberFormatException e) {
      throw failure(name, e);
    }
    return count == 0
        ? null
        : IntStream.range(0, columns.length)
            .filter(i -> !columns[i].isUnused())
            .mapToObj(i -> builders[i].view())
            .toList();
  }

  private static InputException failure(String name, Exception e) {
    Throwable cause = e instanceof UncheckedIOException unchecked ? unchecked.getCause() : e;
    return new InputException(
        name,
        cause instanceof IOException failure
            ? InputException.describe(failure)
            : e instanceof NumberFormatException ? CHANGED : String.valueOf(e.getMessage()));
  }
}

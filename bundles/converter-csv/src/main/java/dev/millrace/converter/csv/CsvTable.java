package dev.millrace.converter.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.text.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file twice: for the types, which its last row may still change, and then for the values.
 */
final class CsvTable implements TableReader {
  private static final int BATCH_ROWS = 8192;
  private static final int BATCH_CHARS = 4 << 20;

  private final ByteSource bytes;
  private final Charset encoding;
  private final Dialect dialect;
  private final List<String> header;
  private final boolean headed;
  private final @Nullable Integer headerLine;
  private final List<ColumnGuess> columns = new ArrayList<>();
  private final TableSchema schema;
  private Iterator<CsvRecord> records;
  private long line;

  CsvTable(ByteSource bytes, TextHints hints, Consumer<String> notes) {
    this.bytes = bytes;
    this.headerLine = hints.headerLine();
    try {
      byte[] head = bytes.stream(0).readNBytes(DataframeConverter.HEAD_BYTES);
      String start = Texts.preview(ByteBuffer.wrap(head));
      if (start == null) {
        throw new MalformedDataException(
            "this is not text; a spreadsheet must be saved as CSV first");
      }
      encoding = Texts.encoding(bytes, notes);
      dialect = Dialect.of(start, head.length < DataframeConverter.HEAD_BYTES);
      records = rewound();
      header = Objects.requireNonNullElse(nextFilled(), List.of());
      headed =
          headerLine != null
              ? headerLine > 0
              : header.stream().anyMatch(name -> !name.isEmpty() && !HeaderRow.isValue(name));
      if (header.isEmpty()) {
        throw new MalformedDataException(
            headerLine != null && headerLine > 1
                ? "there is nothing from line " + headerLine + " on"
                : "the file is empty");
      } else if (headerLine == null && !headed) {
        notes.accept("its first row holds values, so the columns are called column_1 and so on");
      } else if (headerLine == null && dialect.titleRows() > 0 && !start.startsWith("sep=")) {
        notes.accept(
            "the header is taken from line "
                + line
                + ", and what stands above it is left out; ‹header-line› names another");
      }
      header.forEach(
          name -> columns.add(new ColumnGuess(headed ? name : "column_" + (columns.size() + 1))));
      guess(hints, notes);
      schema =
          new TableSchema(
              columns.stream()
                  .filter(column -> !column.isUnused())
                  .map(ColumnGuess::field)
                  .toList(),
              Map.of());
    } catch (IOException | UncheckedIOException | CsvParseException | MalformedDataException e) {
      throw failure(e);
    }
  }

  /** To just before the header. */
  private Iterator<CsvRecord> rewound() throws IOException {
    records =
        Dialect.read(dialect.delimiter(), new EndMarked(Texts.open(bytes, encoding))).iterator();
    for (int i = 0; headerLine == null && i < dialect.titleRows(); i++) {
      nextFilled();
    }
    return records;
  }

  private @Nullable List<String> nextFilled() {
    while (records.hasNext()) {
      CsvRecord row = records.next();
      line = row.getStartingLineNumber();
      List<String> fields = new ArrayList<>(row.getFields());
      if (fields.get(fields.size() - 1).endsWith(EndMarked.MARK)) {
        if (fields.equals(List.of(EndMarked.MARK))) {
          return null;
        }
        throw new MalformedDataException("line " + line + ": a quote is opened, and never closed");
      }
      fields.replaceAll(Numbers::strip);
      if (Dialect.filled(fields) > 0 && (headerLine == null || line >= headerLine)) {
        return fields;
      }
    }
    return null;
  }

  /** Passes over the header, which files that were joined have more than once. */
  private @Nullable List<String> nextRow() {
    List<String> row = nextFilled();
    while (headed && header.equals(row)) {
      row = nextFilled();
    }
    return row;
  }

  private void guess(TextHints hints, Consumer<String> notes) throws IOException {
    records = rewound();
    long firstShort = 0;
    for (List<String> row = nextRow(); row != null; row = nextRow()) {
      if (row.size() > columns.size()
          && Dialect.filled(row.subList(columns.size(), row.size())) > 0) {
        throw new MalformedDataException(
            "line "
                + line
                + " has "
                + row.size()
                + " fields, and the header has "
                + columns.size()
                + "; a value with a '"
                + dialect.delimiter()
                + "' in it needs quotes");
      }
      firstShort = firstShort == 0 && row.size() < Dialect.filled(header) ? line : firstShort;
      for (int i = 0; i < Math.min(row.size(), columns.size()); i++) {
        columns.get(i).see(row.get(i), line);
      }
    }
    if (firstShort > 0) {
      notes.accept(
          "line "
              + firstShort
              + " is the first with fewer fields than the header; those that it lacks are null");
    }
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
              : column.decimalComma(dialect.delimiter(), comma),
          dates,
          hints.isTime(column.name),
          notes);
    }
    records = rewound();
  }

  /** Whether the columns that leave no doubt all have the first reading, or all the other. */
  private @Nullable Boolean shown(TextInterpretation one, TextInterpretation other) {
    boolean first = columns.stream().anyMatch(column -> column.shows(one, other));
    return first == columns.stream().anyMatch(column -> column.shows(other, one)) ? null : first;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public @Nullable List<Column> next() {
    List<ColumnBuilder> builders =
        columns.stream().map(column -> new ColumnBuilder(column.field().type())).toList();
    try {
      List<String> row;
      for (long chars = 0;
          builders.get(0).length() < BATCH_ROWS
              && chars < BATCH_CHARS
              && (row = nextRow()) != null; ) {
        for (int i = 0; i < columns.size(); i++) {
          String text = i < row.size() ? row.get(i) : "";
          columns.get(i).add(builders.get(i), text);
          chars += text.length() + 1;
        }
      }
    } catch (UncheckedIOException | CsvParseException | NumberFormatException e) {
      throw failure(e);
    }
    return builders.get(0).length() == 0
        ? null
        : IntStream.range(0, columns.size())
            .filter(i -> !columns.get(i).isUnused())
            .mapToObj(i -> builders.get(i).view())
            .toList();
  }

  private InputException failure(Exception e) {
    Throwable cause = e.getCause() != null ? e.getCause() : e;
    return new InputException(
        bytes.name(),
        e instanceof MalformedDataException
            ? String.valueOf(e.getMessage())
            : "after line "
                + line
                + ": "
                + (cause instanceof IOException failure
                    ? InputException.describe(failure)
                    : cause.getMessage()));
  }
}

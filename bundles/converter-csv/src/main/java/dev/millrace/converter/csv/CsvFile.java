package dev.millrace.converter.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.text.Texts;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A file whose encoding and layout are known, and whose rows can be read any number of times. */
final class CsvFile {
  /**
   * The sizes of sample that are tried in turn. The larger ones are for a long preamble or very
   * wide rows.
   */
  private static final List<Integer> SAMPLE_CHARS = List.of(8 << 10, 128 << 10, 2 << 20);

  final Dialect dialect;
  final Heading heading;
  final ByteSource bytes;
  private final Charset encoding;
  private final boolean beginsWithValues;
  private final boolean plain;

  CsvFile(ByteSource bytes, TextHints hints, Consumer<String> notes) throws IOException {
    if (Texts.preview(ByteBuffer.wrap(bytes.stream(0).readNBytes(DataframeConverter.HEAD_BYTES)))
        == null) {
      throw new MalformedDataException(
          "this is not text; a spreadsheet must be saved as CSV first");
    }
    this.bytes = bytes;
    this.encoding = Texts.encoding(bytes, notes);
    long skipped = Math.max(0, Objects.requireNonNullElse(hints.headerLine(), 0) - 1);
    String start = "";
    Dialect found = null;
    for (int size : SAMPLE_CHARS) {
      if (found == null || (!found.hasReachedRows() && 16 * start.length() >= size)) {
        start = read(after(skipped), size);
        found = Dialect.of(start, start.length() < size, skipped, hints.delimiter());
      }
    }
    dialect = requireNonNull(found);
    if (dialect.lines().isEmpty()) {
      new Rows(after(skipped), dialect.delimiter(), skipped, false, true).next();
      throw new MalformedDataException(
          skipped > 0
              ? "there is nothing from line " + (skipped + 1) + " on"
              : "the file is empty");
    }
    heading = Heading.of(dialect, hints.headerLine());
    heading.explain(dialect, hints.headerLine() != null, notes);
    int[] typed = Line.typed(dialect.lastLines(), heading.width());
    beginsWithValues =
        2 * sampleRows().stream().filter(Line::beginsWithValue).count() > sampleRows().size();
    plain = typed.length == heading.width() && start.indexOf('"') < 0;
  }

  private static String read(Reader text, int size) throws IOException {
    CharBuffer start = CharBuffer.allocate(size);
    for (int count = 0; count >= 0 && start.hasRemaining(); ) {
      count = text.read(start);
    }
    return start.flip().toString();
  }

  private Reader after(long lines) throws IOException {
    BufferedReader text = Texts.open(bytes, encoding);
    for (long line = 0; line < lines; line++) {
      if (text.readLine() == null) {
        break;
      }
    }
    return text;
  }

  /** A new guess for each column, which has seen no values yet. */
  ColumnGuess[] columns() {
    List<Line> labels = heading.labels();
    return IntStream.range(0, labels.isEmpty() ? heading.width() : labels.get(0).size())
        .mapToObj(
            i ->
                new ColumnGuess(
                    i,
                    labels.isEmpty() ? null : labels.get(0).get(i),
                    labels.size() > 1 ? labels.get(1).get(i) : ""))
        .toArray(ColumnGuess[]::new);
  }

  /** Whether digits and ends of lines are the bytes that they are in ASCII. */
  boolean extendsAscii() {
    return Arrays.equals("0\n".getBytes(encoding), "0\n".getBytes(UTF_8));
  }

  /** The offset of the first row's first byte. The file must be one that {@link #extendsAscii}. */
  long firstRowPosition() throws IOException {
    InputStream in = new BufferedInputStream(bytes.stream(0));
    long position = 0;
    int last = 0;
    for (long line = 1; line < heading.firstLine(); position++) {
      int next = in.read();
      if (next < 0) {
        break;
      }
      line += next == '\r' || (next == '\n' && last != '\r') ? 1 : 0;
      last = next;
    }
    return position;
  }

  /** The first few rows. */
  List<Line> sampleRows() {
    return dialect.lines().stream()
        .filter(line -> line.number() >= heading.firstLine() && !line.isComment())
        .limit(100)
        .toList();
  }

  Rows rows() throws IOException {
    return new Rows(
        after(heading.firstLine() - 1),
        dialect.delimiter(),
        heading.firstLine() - 1,
        beginsWithValues,
        !plain);
  }

  /** False for a comment, and for the header, which files that were joined have more than once. */
  boolean isData(Row row) {
    if (row.beginsWith('#')
        && !ColumnGuess.isMissing(row.get(0))
        && (beginsWithValues || row.size() != heading.width())) {
      return false;
    }
    for (int i = 0; i < heading.labels().size(); i++) {
      if (row.hasFields(heading.labels().get(i).fields())) {
        return false;
      }
    }
    return true;
  }
}

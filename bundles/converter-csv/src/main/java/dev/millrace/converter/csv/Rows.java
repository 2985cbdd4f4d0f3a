package dev.millrace.converter.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.millrace.api.store.InputException;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.IOException;
import java.io.Reader;
import java.util.Iterator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of a text that are not blank. It reads one ahead, and so knows which is the last. */
final class Rows extends AbstractBaseCsvCallbackHandler<Row> {
  /** Stands for any run of spaces and tabs. */
  static final char SPACES = ' ';

  private static final int MAX_FIELD_CHARS = 16 << 20;

  private final EndMarked text;
  private final char delimiter;
  private final long linesBefore;
  private final Iterator<Row> parser;
  private Row filling = new Row();
  private Row spare = new Row();
  private @Nullable Row ahead;
  private @Nullable String fault;
  private boolean begun;
  private boolean endsInQuote;

  /**
   * Reads a text that begins after so many lines of its file.
   *
   * @param comments whether a line that begins with # is a comment, whose quotes mean nothing
   * @param padded whether there may be spaces around quotes, which makes reading slower
   */
  Rows(Reader source, char delimiter, long linesBefore, boolean comments, boolean padded) {
    this.text = new EndMarked(source, delimiter == SPACES);
    this.delimiter = delimiter;
    this.linesBefore = linesBefore;
    this.parser =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .maxBufferSize(MAX_FIELD_CHARS)
            .commentStrategy(comments ? CommentStrategy.READ : CommentStrategy.NONE)
            .trimWhitespacesAroundQuotes(padded && delimiter > SPACES)
            .build(this, text)
            .iterator();
  }

  @Override
  protected void handleBegin(long line) {
    filling.begin(linesBefore + line);
  }

  @Override
  protected void handleField(int field, char[] source, int offset, int length, boolean quoted) {
    if (filling.size() == Limits.COLUMNS) {
      throw new MalformedDataException(
          "it has more than " + Limits.COLUMNS + " fields, which is the limit");
    } else if (length > 0 || quoted || delimiter != SPACES) {
      filling.add(source, offset, length);
    }
  }

  /** Splits a comment into fields like any row, since it may name the columns. */
  @Override
  protected void handleComment(char[] source, int offset, int length) {
    String comment = "#" + new String(source, offset, length);
    for (String field :
        comment.split(
            delimiter == SPACES ? " +" : Pattern.quote(String.valueOf(delimiter)),
            Limits.COLUMNS)) {
      String bare = field.strip().replaceFirst("^\"(.*)\"$", "$1");
      filling.add(bare.toCharArray(), 0, bare.length());
    }
    filling.isComment = true;
  }

  @Override
  protected Row buildRecord() {
    return filling;
  }

  /**
   * The next row, which is valid until the next call; null at the end.
   *
   * @throws MalformedDataException if it cannot be split into fields
   */
  @Nullable Row next() {
    if (!begun) {
      begun = true;
      ahead = fetch();
    }
    Row row = ahead;
    if (row == null && fault != null) {
      throw new MalformedDataException(fault);
    } else if (row != null) {
      filling = spare;
      spare = row;
      ahead = fetch();
    }
    return row;
  }

  private @Nullable Row fetch() {
    try {
      while (parser.hasNext()) {
        Row row = parser.next();
        int end = row.start(row.size());
        if (end > 0 && row.text[end - 1] == EndMarked.MARK) {
          return end == 1 && row.size() == 1 ? null : unclosed(row);
        } else if (end > 0) {
          return row;
        }
      }
    } catch (CsvParseException | MalformedDataException e) {
      fault = "line " + filling.line + ": " + explain(e.getCause() != null ? e.getCause() : e);
    }
    return null;
  }

  private static String explain(Throwable cause) {
    if (cause instanceof MalformedDataException) {
      return String.valueOf(cause.getMessage());
    } else if (cause instanceof IOException failure) {
      return InputException.describe(failure);
    }
    return String.valueOf(cause.getMessage()).contains("quote")
            && !String.valueOf(cause.getMessage()).contains("size")
        ? "text follows a closing quote; a quote within quotes must be doubled"
        : "a field has more than "
            + (MAX_FIELD_CHARS >> 20)
            + " million characters, which is the limit, or a quote is never closed";
  }

  /** A quote that is open only on a last line without an end was cut off with that line. */
  private @Nullable Row unclosed(Row row) {
    endsInQuote = !text.endsLine() && row.get(row.size() - 1).lines().count() <= 2;
    fault = endsInQuote ? null : "line " + row.line + ": a quote is opened, and never closed";
    return endsInQuote ? row : null;
  }

  /** Whether the row that was given last is the last of all, and has no end of line. */
  boolean isUnfinished() {
    return ahead == null && fault == null && !text.endsLine();
  }

  /** Whether the text stops within that row's quotes. */
  boolean stopsInQuote() {
    return ahead == null && endsInQuote;
  }
}

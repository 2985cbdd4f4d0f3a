package dev.millrace.converter.jsonl;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableListener;
import dev.millrace.chunk.error.Limits;
import java.io.BufferedReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The JSON objects in a text. If the text has one object on each line, each line is parsed by
 * itself, so that a bad one can be skipped. In any other layout a syntax error ends the reading,
 * because nothing shows where the next object begins.
 */
final class JsonRows {
  static final int MAX_DEPTH = Limits.NESTING / 2;
  static final int MAX_STRING_CHARS = 20_000_000;
  static final int MAX_NAME_CHARS = 50_000;
  static final int MAX_NUMBER_CHARS = 1000;

  private final String name;
  private final ObjectReader reader;
  private final BufferedReader text;
  private final TableListener listener;
  private final boolean inLines;
  private @Nullable MappingIterator<JsonNode> objects;
  private @Nullable String nextLine;
  private long linesBefore = -1;
  private long charsBefore;
  private int lastLineChars;

  JsonRows(
      String name,
      ObjectReader reader,
      BufferedReader text,
      boolean inLines,
      TableListener listener)
      throws IOException {
    this.name = name;
    this.reader = reader;
    this.text = text;
    this.inLines = inLines;
    this.listener = listener;
    if (inLines) {
      nextLine = text.readLine();
    } else {
      try {
        objects = reader.readValues(text);
      } catch (JacksonException e) {
        throw new InputException(name, "it does not begin with a JSON object or array");
      }
      linesBefore = 0;
    }
  }

  /** About how many characters have been read. */
  long chars() {
    return inLines || objects == null ? charsBefore : objects.getCurrentLocation().getCharOffset();
  }

  /** Null at the end. */
  @Nullable JsonNode next() throws IOException {
    while (objects != null || takeLine()) {
      MappingIterator<JsonNode> current = requireNonNull(objects);
      try {
        if (!current.hasNextValue()) {
          objects = null;
          continue;
        }
        long line = linesBefore + current.getParser().currentTokenLocation().getLineNr();
        JsonNode row = current.nextValue();
        if (row.isObject()) {
          return row;
        }
        listener
            .badRows()
            .handle(InputException.inRow(name, "line " + line, "a row must be a JSON object"));
      } catch (JacksonException e) {
        objects = null;
        report(e, current);
      } catch (NumberFormatException e) {
        // With a column of times, fractions are read as BigDecimal, whose exponent has 32 bits.
        throw new InputException(
            name,
            "line "
                + (linesBefore + current.getCurrentLocation().getLineNr())
                + ": a number's exponent is too large");
      }
    }
    return null;
  }

  private boolean takeLine() throws IOException {
    String line = nextLine;
    if (line != null) {
      nextLine = text.readLine();
      linesBefore++;
      charsBefore += line.length();
      lastLineChars = line.trim().length();
      objects = reader.readValues(reader.createParser(line.trim()));
    }
    return line != null;
  }

  private void report(JacksonException fault, MappingIterator<JsonNode> source) throws IOException {
    String place = "line " + (linesBefore + source.getCurrentLocation().getLineNr());
    String message = String.valueOf(fault.getOriginalMessage());
    if (fault instanceof StreamConstraintsException) {
      throw new InputException(name, place + ": " + limitIn(message));
    } else if (nextLine == null
        && (message.contains("end-of-input")
            || (inLines && source.getCurrentLocation().getCharOffset() >= lastLineChars))) {
      listener
          .warnings()
          .accept(
              new InputException(
                  name, place + ": truncated: the file ends inside a row, which is left out"));
      return;
    }
    place += ", column " + source.getCurrentLocation().getColumnNr();
    String cause =
        "this is not JSON: "
            + message.replaceFirst(
                "(?s)(: expected|: was expecting| \\(start marker| \\(for root).*", "");
    if (!inLines) {
      throw new InputException(name, place + ": " + cause);
    }
    listener.badRows().handle(InputException.inRow(name, place, cause));
  }

  private static String limitIn(String message) {
    return (message.contains("nesting")
            ? "its values are nested more than " + MAX_DEPTH + " deep"
            : message.startsWith("Number")
                ? "a number has more than " + MAX_NUMBER_CHARS + " digits"
                : message.startsWith("Name")
                    ? "a key has more than " + MAX_NAME_CHARS + " characters"
                    : "a text has more than "
                        + MAX_STRING_CHARS / 1_000_000
                        + " million characters")
        + ", which is the limit";
  }
}

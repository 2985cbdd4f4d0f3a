package dev.millrace.converter.jsonl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableListener;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.dataframe.text.Texts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a file twice: for the columns and their types, and then for the values. */
final class JsonTable implements TableReader {
  private static final int BATCH_ROWS = 8192;
  private static final int BATCH_CHARS = 4 << 20;

  private final ByteSource bytes;
  private final Shape shape;
  private final TableSchema schema;
  private final JsonRows rows;

  JsonTable(ByteSource bytes, TextHints hints, TableListener listener) {
    Consumer<String> notes = listener.notes();
    this.bytes = bytes;
    this.shape = new Shape(hints.dates());
    JsonFactory factory =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(JsonRows.MAX_DEPTH)
                    .maxStringLength(JsonRows.MAX_STRING_CHARS)
                    .maxNameLength(JsonRows.MAX_NAME_CHARS)
                    .maxNumberLength(JsonRows.MAX_NUMBER_CHARS)
                    .build())
            .build();
    ObjectReader reader =
        JsonMapper.builder(factory)
            .configure(
                DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, !hints.timeColumns().isEmpty())
            .build()
            .readerFor(JsonNode.class);
    try {
      Charset encoding = Texts.encoding(bytes, notes);
      String start =
          Objects.requireNonNullElse(
              Texts.preview(
                  ByteBuffer.wrap(bytes.stream(0).readNBytes(DataframeConverter.HEAD_BYTES))),
              "");
      boolean inLines =
          start
                  .lines()
                  .map(String::strip)
                  .filter(line -> !line.isEmpty())
                  .limit(1)
                  .anyMatch(line -> line.startsWith("{") && line.endsWith("}"))
              && start
                  .lines()
                  .noneMatch(line -> line.strip().startsWith("\"") || line.strip().equals("}"));
      JsonRows all =
          new JsonRows(bytes.name(), reader, Texts.open(bytes, encoding), inLines, listener);
      for (JsonNode row = all.next(); row != null; row = all.next()) {
        shape.see(row);
      }
      // The first pass has reported every bad row, so the second skips them silently.
      rows =
          new JsonRows(
              bytes.name(),
              reader,
              Texts.open(bytes, encoding),
              inLines,
              new TableListener(notes, warning -> {}, DamagePolicy.skip(problem -> {})));
    } catch (IOException | LimitExceededException e) {
      throw failure(e);
    }
    shape.children.forEach(
        (name, column) -> {
          column.exact = hints.isTime(name);
          if (column.isMixed()) {
            notes.accept(
                "column '"
                    + name
                    + "' is text, because its values are of different kinds or too large");
          }
        });
    schema = new TableSchema(shape.fields(), Map.of());
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public @Nullable List<Column> next() {
    List<ColumnBuilder> columns =
        schema.fields().stream().map(field -> new ColumnBuilder(field.type())).toList();
    long end = rows.chars() + BATCH_CHARS;
    long maxRows = Math.max(1, Math.min(BATCH_ROWS, (1 << 19) / shape.leaves()));
    int count = 0;
    try {
      for (; count < maxRows && rows.chars() < end; count++) {
        JsonNode row = rows.next();
        if (row == null) {
          break;
        }
        Iterator<ColumnBuilder> column = columns.iterator();
        shape.children.forEach(
            (name, field) -> Values.add(column.next(), field.convert(row.get(name))));
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return count == 0 ? null : columns.stream().map(ColumnBuilder::view).toList();
  }

  private InputException failure(Exception cause) {

    return new InputException(bytes.name(), String.valueOf(cause.getMessage()));
  }
}

package dev.millrace.cells;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.millrace.chunk.text.Printable;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Map;

/** Turns what a Jackson generator is told into one line of text. For one thread. */
public final class Json {
  /** Writes one JSON value. */
  @FunctionalInterface
  public interface Content {
    void writeTo(JsonGenerator json) throws IOException;
  }

  private final StringWriter buffer = new StringWriter();
  private final JsonGenerator generator;

  public Json() throws IOException {
    generator =
        JsonFactory.builder()
            .enable(
                StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN,
                StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build()
            .setRootValueSeparator(null)
            .createGenerator(buffer);
  }

  /** The text has no character that a terminal would act on. */
  public String text(Content content) throws IOException {
    buffer.getBuffer().setLength(0);
    content.writeTo(generator);
    generator.flush();
    return Printable.of(buffer.toString());
  }

  /** The text of an object with these fields. */
  public String object(Content fields) throws IOException {
    return text(
        json -> {
          json.writeStartObject();
          fields.writeTo(json);
          json.writeEndObject();
        });
  }

  /** Writes the fields of the object that stands for a map's entry. */
  @FunctionalInterface
  public interface Fields<K, V> {
    void write(K key, V value) throws IOException;
  }

  /** Writes a field that holds an array with one object per entry. */
  public static <K, V> void objects(
      JsonGenerator json, String name, Map<K, V> entries, Fields<K, V> fields) throws IOException {
    json.writeArrayFieldStart(name);
    for (Map.Entry<K, V> entry : entries.entrySet()) {
      json.writeStartObject();
      fields.write(entry.getKey(), entry.getValue());
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}

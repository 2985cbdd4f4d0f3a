package dev.millrace.cells;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.millrace.chunk.text.Printable;
import java.io.IOException;
import java.io.StringWriter;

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
}

package dev.millrace.cells;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.millrace.chunk.text.Printable;
import java.io.IOException;
import java.io.StringWriter;

/** Writes JSON values as single lines of text. An instance must be used by one thread only. */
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

  /**
   * Returns the content as JSON. Control characters are escaped, so that a terminal does not act on
   * them.
   */
  public String text(Content content) throws IOException {
    buffer.getBuffer().setLength(0);
    content.writeTo(generator);
    generator.flush();
    return Printable.of(buffer.toString());
  }
}

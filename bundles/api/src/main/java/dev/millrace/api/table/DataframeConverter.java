package dev.millrace.api.table;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A plug-in that reads one file format of table, such as CSV. A converter only produces columns;
 * Millrace decides which of them become timelines and components. Any thread may call a converter.
 */
@ConsumerType
public interface DataframeConverter {
  /** The most bytes that {@link #recognises} is shown. */
  int HEAD_BYTES = 64 << 10;

  /** The name by which users know this converter. */
  String name();

  /**
   * The format's file extensions, in lower case and without the dot. An extension is used only if
   * no converter {@link #recognises} the file's content.
   */
  List<String> extensions();

  /** Whether a file is in this converter's format, judging by the file's first bytes. */
  boolean recognises(ByteBuffer head);

  /**
   * Starts reading a table. The source has a known size, is never gzipped, and may be read more
   * than once. The caller closes the source.
   *
   * @param notes receives a sentence for each thing that a user may not expect
   * @throws InputException if the input is damaged or ambiguous
   */
  TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes);

  /**
   * Starts reading a table, and reports problems to a listener. Millrace calls this method, which
   * by default calls the other {@code open}. Override it if the converter can skip a bad row, or
   * can notice that the file's end was cut off.
   */
  default TableReader open(ByteSource bytes, TextHints hints, TableListener listener) {
    return open(bytes, hints, listener.notes());
  }

  /**
   * Writes a table of {@link dev.millrace.chunk.arrow.PlainTypes plain types}, and leaves the
   * stream open.
   *
   * @throws UnsupportedOperationException if this converter cannot write
   */
  default void write(TableReader table, OutputStream out) throws IOException {
    throw new UnsupportedOperationException("the converter '" + name() + "' only reads");
  }
}

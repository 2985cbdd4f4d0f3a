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
 * A service that reads one format of table. What its columns mean is decided elsewhere. Any thread
 * may call it.
 */
@ConsumerType
public interface DataframeConverter {
  /** The most bytes that {@link #recognises} is shown. */
  int HEAD_BYTES = 64 << 10;

  /** What users call it. */
  String name();

  /** In lower case, without the dot. They count only where no converter knows the content. */
  List<String> extensions();

  /** Whether a file that begins like this is in its format. */
  boolean recognises(ByteBuffer head);

  /**
   * Starts reading. The bytes have a size, are not gzipped, and may be read more than once; the
   * caller closes them.
   *
   * @param notes told of what a user may not expect, a sentence at a time
   * @throws InputException if the input is damaged or ambiguous
   */
  TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes);

  /**
   * Likewise, and this is what Millrace calls. A converter that can skip a bad row, or notice a
   * cut-off end, overrides it.
   */
  default TableReader open(ByteSource bytes, TextHints hints, TableListener listener) {
    return open(bytes, hints, listener.notes());
  }

  /**
   * Writes a table of {@link dev.millrace.chunk.arrow.PlainTypes plain types}, and leaves the
   * stream open.
   *
   * @throws UnsupportedOperationException if it only reads
   */
  default void write(TableReader table, OutputStream out) throws IOException {
    throw new UnsupportedOperationException("the converter '" + name() + "' only reads");
  }
}

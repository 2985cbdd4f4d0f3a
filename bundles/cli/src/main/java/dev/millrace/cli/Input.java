package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableReader;
import dev.millrace.cli.output.Terminal;
import dev.millrace.cli.output.Units;
import dev.millrace.internal.dataframe.Conversion;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An open file: a recording, or a table that a converter reads. What it holds decides, and then its
 * name.
 */
final class Input implements AutoCloseable {
  private static final byte[] RECORDING = "RRF".getBytes(US_ASCII);
  private static final byte[] GZIP = {0x1F, (byte) 0x8B, 8};

  private final Path file;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private ByteSource bytes;
  private @Nullable DataframeConverter converter;

  Input(Path file, Services services) {
    this.file = file;
    bytes = Inputs.open(file);
    opened.push(bytes);
    boolean found = false;
    try {
      identify(services);
      found = true;
    } catch (IOException e) {
      throw new InputException(
          bytes.name(),
          e instanceof EOFException ? "the gzipped data is cut off" : InputException.describe(e));
    } finally {
      if (!found) {
        close();
      }
    }
  }

  /**
   * A recording is read as it comes. A table may be read twice, so one that is piped or gzipped
   * goes to a temporary file.
   */
  private void identify(Services services) throws IOException {
    byte[] magic = peek();
    if (Arrays.equals(magic, GZIP)) {
      bytes = ByteSource.of(bytes.name(), new GZIPInputStream(bytes.stream(0), 1 << 16));
      magic = peek();
    }
    if (Arrays.equals(magic, RECORDING)) {
      return;
    }
    if (bytes.size() < 0) {
      Path copy = Files.createTempFile("millrace-input-", null);
      opened.push(() -> Files.deleteIfExists(copy));
      try (OutputStream out = Files.newOutputStream(copy)) {
        bytes.stream(0).transferTo(out);
      }
      bytes = ByteSource.of(bytes.name(), copy);
      opened.push(bytes);
    }
    converter =
        new Converters(services)
            .choose(
                ByteBuffer.wrap(bytes.stream(0).readNBytes(DataframeConverter.HEAD_BYTES)), name());
  }

  private byte[] peek() throws IOException {
    InputStream stream = bytes.stream(0);
    byte[] magic = stream.readNBytes(GZIP.length);
    if (bytes.size() < 0) {
      bytes =
          ByteSource.of(
              bytes.name(), new SequenceInputStream(new ByteArrayInputStream(magic), stream));
    }
    return magic;
  }

  private String name() {
    return Inputs.isStandardInput(file)
        ? "table"
        : String.valueOf(file.getFileName()).replaceFirst("(?i)\\.gz$", "");
  }

  boolean isTable() {
    return converter != null;
  }

  ByteSource bytes() {
    return bytes;
  }

  /** A table is the recording with its file's stem for an id, unless another is given. */
  Conversion table(TableOptions options, @Nullable StoreId store, Terminal terminal) {
    return table(options, store, note -> terminal.tell("note: " + bytes.name() + ": " + note));
  }

  Conversion table(TableOptions options, @Nullable StoreId store, Consumer<String> notes) {
    String stem = name().replaceFirst("(?<=.)\\.[^.]*$", "");
    TableReader reader =
        new GuardedReader(requireNonNull(converter), bytes, options.hints(), notes);
    opened.push(reader);
    Conversion started =
        new Conversion(
            reader,
            bytes.name(),
            stem,
            store != null ? store : StoreId.recording(stem, stem),
            options.conversion(),
            notes);
    opened.push(
        () -> {
          if (started.skippedRows() > 0) {
            notes.accept(
                "left out " + Units.count(started.skippedRows(), "row") + " without a time");
          }
        });
    return started;
  }

  MessageSource messages(TableOptions options, Services services, Terminal terminal) {
    return isTable()
        ? table(options, null, terminal)
        : services
            .format()
            .open(bytes, warning -> terminal.warn(String.valueOf(warning.getMessage())));
  }

  @Override
  public void close() {
    try {
      while (!opened.isEmpty()) {
        opened.pop().close();
      }
    } catch (Exception e) {
      throw new InputException(bytes.name(), "cannot be closed: " + e.getMessage());
    }
  }
}

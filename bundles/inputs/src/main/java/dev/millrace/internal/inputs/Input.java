package dev.millrace.internal.inputs;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableReader;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.hub.Plugins;
import dev.millrace.internal.ingest.RecordingFormat;
import dev.millrace.internal.text.Units;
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
public final class Input implements AutoCloseable {
  private static final byte[] RECORDING = "RRF".getBytes(US_ASCII);
  private static final byte[] GZIP = {0x1F, (byte) 0x8B, 8};

  private final String fileName;
  private final TableSettings options;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private ByteSource bytes;
  private @Nullable DataframeConverter converter;

  /** Reads bytes, and closes them in the end. */
  public Input(
      Path file,
      ByteSource source,
      TableSettings options,
      Plugins plugins,
      Consumer<String> warnings) {
    this(
        InputPaths.isStandardInput(file) ? Path.of("table") : file,
        source,
        true,
        options,
        plugins,
        warnings);
  }

  /** Reads bytes that are named like a file, and leaves them open. */
  public Input(
      ByteSource source, TableSettings options, Plugins plugins, Consumer<String> warnings) {
    this(Path.of(source.name()), source, false, options, plugins, warnings);
  }

  private Input(
      Path file,
      ByteSource source,
      boolean owned,
      TableSettings options,
      Plugins plugins,
      Consumer<String> warnings) {
    this.fileName = String.valueOf(file.getFileName()).replaceFirst("(?i)\\.gz$", "");
    this.options = options;
    bytes = source;
    if (owned) {
      opened.push(source);
    }
    boolean found = false;
    try {
      identify(plugins, warnings);
      found = true;
    } catch (IOException e) {
      throw unreadable(e);
    } finally {
      if (!found) {
        close();
      }
    }
  }

  private InputException unreadable(IOException cause) {
    return new InputException(
        bytes.name(),
        cause instanceof EOFException
            ? "the gzipped data is cut off"
            : InputException.describe(cause));
  }

  /** Whether a path surely holds recordings. A pipe cannot be looked into without using it up. */
  public static boolean holdsRecordings(Path file) {
    if (InputPaths.isStandardInput(file) || !Files.isRegularFile(file)) {
      return !InputPaths.isStandardInput(file) && Files.isDirectory(file);
    }
    try (ByteSource source = ByteSource.of(file)) {
      boolean gzipped = Arrays.equals(source.stream(0).readNBytes(GZIP.length), GZIP);
      try (InputStream start = gzipped ? new GZIPInputStream(source.stream(0)) : source.stream(0)) {
        return Arrays.equals(start.readNBytes(RECORDING.length), RECORDING);
      }
    } catch (IOException | InputException reportedWhenItIsRead) {
      return false;
    }
  }

  /**
   * A recording is read as it comes. A table may be read twice, so one that is piped or gzipped
   * goes to a temporary file.
   */
  private void identify(Plugins plugins, Consumer<String> warnings) throws IOException {
    byte[] magic = peek();
    if (Arrays.equals(magic, GZIP)) {
      bytes = ByteSource.of(bytes.name(), new GZIPInputStream(bytes.stream(0), 1 << 16));
      magic = peek();
    }
    if (Arrays.equals(magic, RECORDING)) {
      options.sawRecording(bytes.name());
      return;
    }
    if (bytes.size() < 0) {
      bytes = TemporaryFile.write(bytes.name(), this::copyTo);
      opened.push(bytes);
    }
    converter =
        plugins.converterFor(
            ByteBuffer.wrap(bytes.stream(0).readNBytes(DataframeConverter.HEAD_BYTES)),
            fileName,
            problem -> warnings.accept(bytes.name() + ": " + problem));
  }

  /** A failure to read is the input's, and only a failure to write is the temporary folder's. */
  private void copyTo(OutputStream out) throws IOException {
    InputStream in = bytes.stream(0);
    byte[] buffer = new byte[1 << 16];
    while (true) {
      int count;
      try {
        count = in.read(buffer);
      } catch (IOException e) {
        throw unreadable(e);
      }
      if (count < 0) {
        return;
      }
      out.write(buffer, 0, count);
    }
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

  public boolean isTable() {
    return converter != null;
  }

  public ByteSource bytes() {
    return bytes;
  }

  /** A table is the recording with its file's stem for an id, unless another is given. */
  public Conversion table(@Nullable StoreId store, Consumer<String> output) {
    Consumer<String> notes = note -> output.accept(bytes.name() + ": " + note);
    String stem = fileName.replaceFirst("(?<=.)\\.[^.]*$", "");
    TableReader reader = requireNonNull(converter).open(bytes, options.hints(), notes);
    opened.push(reader);
    Conversion started =
        new Conversion(
                reader,
                bytes.name(),
                stem,
                store != null ? store : StoreId.recording(stem, stem),
                options.conversion(),
                notes)
            .identifiedBy(bytes);
    options.sawTable(bytes.name(), converter.name(), reader.schema(), started.timelines());
    opened.push(
        () -> {
          if (started.skippedRows() > 0) {
            notes.accept(
                "left out " + Units.count(started.skippedRows(), "row") + " without a time");
          }
        });
    return started;
  }

  public MessageSource messages(
      RecordingFormat format, Consumer<String> notes, Consumer<String> warnings) {
    return isTable()
        ? table(null, notes)
        : format.open(bytes, warning -> warnings.accept(String.valueOf(warning.getMessage())));
  }

  @Override
  public void close() {
    AutoCloseable last = opened.poll();
    if (last == null) {
      return;
    }
    try {
      last.close();
    } catch (InputException e) {
      throw e;
    } catch (Exception e) {
      throw new InputException(bytes.name(), "cannot be closed: " + e.getMessage());
    } finally {
      close();
    }
  }
}

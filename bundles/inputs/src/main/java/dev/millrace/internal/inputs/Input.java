package dev.millrace.internal.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableListener;
import dev.millrace.api.table.TableReader;
import dev.millrace.dataframe.text.Texts;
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
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An open file or folder. It is a Rerun recording, a table that a converter reads, or a format such
 * as MCAP that an importer reads. The content decides which, and failing that the file's extension.
 */
public final class Input implements AutoCloseable {
  private static final byte[] RECORDING = "RRF".getBytes(US_ASCII);
  private static final byte[] GZIP = {0x1F, (byte) 0x8B, 8};

  private final String fileName;
  private final TableSettings options;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private ByteSource bytes;
  private @Nullable DataframeConverter converter;
  private @Nullable PartFolder parts;
  private @Nullable RecordingImporter importer;
  private @Nullable Path importedFolder;

  /**
   * Opens a file, a pipe, standard input, a folder of Parquet files or one that an importer knows.
   */
  public static Input of(
      Path file, TableSettings options, Plugins plugins, Consumer<String> warnings) {
    RecordingImporter ofFolder = InputPaths.importerOf(file, plugins, warnings);
    if (ofFolder != null) {
      return new Input(file, ofFolder, options);
    }
    PartFolder parts = PartFolder.of(file);
    if (parts == null && !InputPaths.isStandardInput(file) && Files.isDirectory(file)) {
      throw new InputException(
          file.toString(),
          InputPaths.isDataDirectory(file)
              ? "this command cannot read a hub's data directory; `millrace export` saves it as an .rrd file"
              : InputPaths.withFoldersOpened(List.of(file)).equals(List.of(file))
                  ? "this directory has no .rrd or Parquet files, and is neither a ROS bag nor a hub's data directory, which has a manifest.json"
                  : "this command cannot read a folder of recordings; name the .rrd files in it instead");
    }
    Input input =
        new Input(
            InputPaths.isStandardInput(file)
                ? Path.of("table")
                : parts == null ? file : file.toAbsolutePath().normalize(),
            InputPaths.open(parts == null ? file : parts.parts.get(0)),
            true,
            options,
            plugins,
            warnings);
    input.parts = parts;
    return input;
  }

  private Input(Path folder, RecordingImporter importer, TableSettings options) {
    this.fileName = folder.toAbsolutePath().normalize().getFileName() + ".";
    this.options = options;
    this.importer = importer;
    this.importedFolder = folder;
    bytes = ByteSource.of(folder.toString(), InputStream.nullInputStream());
  }

  /** The input's name in error messages. */
  public String name() {
    return parts == null ? bytes.name() : parts.folder.toString();
  }

  /** The size in bytes; -1 for a recording that comes through a pipe. */
  public long size() throws IOException {
    if (importedFolder != null) {
      try (Stream<Path> files = Files.list(importedFolder)) {
        return files.mapToLong(file -> file.toFile().length()).sum();
      }
    }
    return parts == null
        ? bytes.size()
        : parts.parts.stream().mapToLong(part -> part.toFile().length()).sum();
  }

  /** Opens bytes whose name is treated as a file name. Closing the input leaves them open. */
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
      return !InputPaths.isStandardInput(file) && InputPaths.isDataDirectory(file);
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
   * Finds out the input's format. A recording is then read as a stream. A table may have to be read
   * twice, so a piped or gzipped one is first copied to a temporary file.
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
    ByteBuffer head = ByteBuffer.wrap(bytes.stream(0).readNBytes(DataframeConverter.HEAD_BYTES));
    if (ISO_8859_1
        .decode(head.slice(0, Math.min(64, head.remaining())))
        .toString()
        .contains("version https://git-lfs")) {
      throw new InputException(
          bytes.name(),
          "this is a Git LFS pointer, not the file itself; `git lfs pull` fetches that");
    }
    String format = options.format();
    Consumer<String> named = problem -> warnings.accept(bytes.name() + ": " + problem);
    if (format != null) {
      converter = plugins.converter(format);
      return;
    }
    // Starting a bundle takes time, so the kind that is more likely to take the file is started
    // first.
    String extension = fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    boolean importersFirst =
        !plugins.has(Plugins.CONVERTER + extension)
            && IntStream.range(0, Math.min(64, head.remaining())).anyMatch(i -> head.get(i) == 0);
    importer = plugins.importer(candidate -> candidate.recognises(head), importersFirst, named);
    converter = importer != null ? null : plugins.converterFor(head, fileName, named);
    if (importer == null && converter == null && !importersFirst) {
      importer = plugins.importer(candidate -> candidate.recognises(head), true, alreadySaid -> {});
    }
    if (importer == null
        && converter == null
        && head.hasRemaining()
        && !extension.matches("rrd|rbl")
        && Texts.preview(head) != null) {
      throw new InputException(
          bytes.name(),
          "this is not a Rerun recording, and its text does not look like a table; ‹read-as› csv reads it as one");
    }
  }

  /**
   * Copies the input. A failure to read is reported as the input's, so that only a failure to write
   * is blamed on the temporary folder.
   */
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

  /** Whether an importer reads it. */
  public boolean isImported() {
    return importer != null;
  }

  /**
   * Starts the importer. If no recording is given, the data goes to one that is named after the
   * file, without its extension, or after the folder.
   */
  public MessageSource imported(@Nullable StoreId store, Consumer<InputException> warnings) {
    RecordingImporter format = requireNonNull(importer);
    ImportRequest request =
        new ImportRequest(
            store != null ? store : StoreId.recording(stem(), stem()),
            options.optionsFor(name(), format),
            warnings);
    try {
      Import source =
          importedFolder != null
              ? format.openFolder(importedFolder, request)
              : format.open(bytes, request);
      opened.push(source);
      return source;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private String stem() {
    return fileName.replaceFirst("(?<=.)\\.[^.]*$", "");
  }

  public ByteSource bytes() {
    return bytes;
  }

  /**
   * Starts converting the table. If no recording is given, the rows go to one that is named after
   * the file, without its extension.
   */
  public Conversion table(@Nullable StoreId store, TableListener listener) {
    Consumer<String> notes = note -> listener.notes().accept(name() + ": " + note);
    String stem = stem();
    DataframeConverter format = requireNonNull(converter);
    Function<ByteSource, TableReader> opener =
        file ->
            format.open(
                file,
                options.hints(),
                new TableListener(notes, listener.warnings(), listener.badRows()));
    TableReader reader = parts == null ? opener.apply(bytes) : new PartsTable(parts, opener);
    opened.push(reader);
    Conversion started =
        new Conversion(
                reader,
                name(),
                stem,
                store != null ? store : StoreId.recording(stem, stem),
                options.conversion(),
                notes)
            .identifiedBy(bytes);
    for (Path part : parts == null ? List.<Path>of() : parts.parts.subList(1, parts.parts.size())) {
      try (ByteSource file = ByteSource.of(part)) {
        started.identifiedBy(file);
      } catch (IOException e) {
        throw unreadable(e);
      }
    }
    options.sawTable(name(), format.name(), reader.schema(), started);
    opened.push(
        () -> {
          if (started.skippedRows() > 0) {
            notes.accept(
                "left out " + Units.count(started.skippedRows(), "row") + " without a time");
          }
        });
    return started;
  }

  /**
   * The input's messages, whatever its format, for a command that reads them directly and not
   * through the ingestion pipeline.
   */
  public MessageSource messages(RecordingFormat format, TableListener listener) {
    return isTable()
        ? table(null, listener)
        : isImported()
            ? new DecodeAhead(imported(null, listener.warnings()))
            : format.open(bytes, listener.warnings());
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

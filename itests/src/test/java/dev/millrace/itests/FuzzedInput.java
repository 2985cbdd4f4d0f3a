package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.fixtures.Fleet;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.store.MemoryStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the fuzz targets share: ways to shape an input, and data for requests to act on. */
public final class FuzzedInput {
  /** Separates the parts of an input. Unlike a length, it survives when bytes are inserted. */
  public static final String SEPARATOR = "\n%%\n";

  private static final char STRETCH_START = '\016';
  private static final char STRETCH_END = '\017';
  private static final int STRETCHED_BYTES = 20_000;

  /** Texts and numbers, and the innermost arrays and objects. */
  private static final List<Pattern> JSON_VALUES =
      Stream.of("\"(?:[^\"\\\\]|\\\\.)*+\"|\\d+", "\\[[^\\[\\]]*]", "\\{[^{}]*}")
          .map(Pattern::compile)
          .toList();

  private static final Map<String, Path> FOLDERS = new ConcurrentHashMap<>();

  private FuzzedInput() {}

  /** Splits an input at the separator into exactly this many parts. Missing parts are empty. */
  public static List<byte[]> parts(byte[] input, int count) {
    String[] found = new String(input, ISO_8859_1).split(SEPARATOR, count);
    return IntStream.range(0, count)
        .mapToObj(i -> i < found.length ? found[i].getBytes(ISO_8859_1) : new byte[0])
        .toList();
  }

  public static byte[] joined(byte[]... parts) {
    return Stream.of(parts)
        .map(part -> new String(part, ISO_8859_1))
        .collect(Collectors.joining(SEPARATOR))
        .getBytes(ISO_8859_1);
  }

  /**
   * Repeats the first piece between the bytes 14 and 15 until it fills 20 kB. The fuzzer keeps its
   * inputs short, and would otherwise rarely reach deep nesting, or a regular expression that
   * recurses for each character.
   */
  public static byte[] stretched(byte[] input) {
    String text = new String(input, ISO_8859_1);
    int start = text.indexOf(STRETCH_START);
    int end = text.indexOf(STRETCH_END, start);
    if (start < 0 || end <= start + 1) {
      return input;
    }
    String piece = text.substring(start + 1, end);
    return (text.substring(0, start)
            + piece.repeat(STRETCHED_BYTES / piece.length())
            + text.substring(end + 1))
        .getBytes(ISO_8859_1);
  }

  /**
   * A seed, and if it is JSON, copies that each have one value replaced by an awkward one. Changing
   * single bytes rarely turns a value into null and leaves the syntax intact.
   */
  static Stream<byte[]> withVariants(byte[] seed) {
    String text = new String(seed, ISO_8859_1);
    Stream<MatchResult> values =
        text.contains("{\"") && seed.length < 2000
            ? JSON_VALUES.stream().flatMap(value -> value.matcher(text).results())
            : Stream.empty();
    return Stream.concat(
        Stream.of(seed),
        values
            .flatMap(
                value ->
                    Stream.of("null", "\"\"", "-1", "9223372036854775807")
                        .map(
                            other ->
                                text.substring(0, value.start())
                                    + other
                                    + text.substring(value.end())))
            .map(variant -> variant.getBytes(ISO_8859_1)));
  }

  /** The input as text, {@linkplain #stretched stretched}. */
  public static String text(byte[] input) {
    return new String(stretched(input), UTF_8);
  }

  public static List<byte[]> texts(String... seeds) {
    return Stream.of(seeds).map(seed -> seed.getBytes(UTF_8)).toList();
  }

  /** Likewise, for JSON that is written with single quotes. */
  public static List<byte[]> json(String... seeds) {
    return Stream.of(seeds).map(seed -> seed.replace('\'', '"').getBytes(UTF_8)).toList();
  }

  /** An empty folder for a parser that reads files. Each call with a name empties the same one. */
  public static Path emptyFolder(String name) throws IOException {
    Path folder = FOLDERS.get(name);
    if (folder == null) {
      folder = Files.createTempDirectory(Files.createDirectories(Path.of("target/fuzzed")), name);
      FOLDERS.put(name, folder);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
    return folder;
  }

  /** Reads every value of a table, and closes the table. */
  public static void readAll(TableReader table) {
    try (table) {
      for (List<Column> batch = table.next(); batch != null; batch = table.next()) {
        for (Column column : batch) {
          for (int row = 0; row < column.length(); row++) {
            Values.get(column, row);
          }
        }
      }
    }
  }

  /** A small .rrd file. It is a fixture, so that the ids in a kept input still fit it. */
  static byte[] segment() {
    try {
      return Files.readAllBytes(Path.of("journal/format-1/segment-00000051.rrd"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The messages of the recordings fleet/a and fleet/b. */
  private static List<Message> messages() {
    Fleet fleet = new Fleet();
    for (String id : List.of("a", "b")) {
      fleet
          .run(id, "2025-06-01T10:00:00Z")
          .fixed("/__properties/robot", "name", "r" + id)
          .fixed("/__properties", "laps", 3L)
          .log("/log", 2, "TextLog:text", "started")
          .log("/arm/joint", 3, "angles", 1.5, 2.5);
      for (long frame = 0; frame < 3; frame++) {
        fleet.add(
            "/speed",
            Row.builder()
                .at(dev.millrace.fixtures.Recordings.FRAME, frame)
                .at(new Timeline("time", TimeType.TIMESTAMP), 1_700_000_000_000_000_000L + frame)
                .at(new Timeline("elapsed", TimeType.DURATION), frame * 1000)
                .with(dev.millrace.fixtures.Recordings.VALUE, (double) frame)
                .build());
      }
    }
    return fleet.messages();
  }

  /** Those recordings, as a hub offers them to requests. */
  public static dev.millrace.api.read.Recordings recordings() {
    return Loaded.RECORDINGS;
  }

  private static final class Loaded {
    static final Iterator<MessageBatch> REST = List.of(MessageBatch.of(messages())).iterator();
    static final MergedRecordings RECORDINGS =
        new MergedRecordings(
            List.of(
                Shelf.of(
                    MemoryStore.load(most -> REST.hasNext() ? REST.next() : null).stores(),
                    Holding.Repeats.NONE)),
            ReadingMemory.about(64 << 20));
  }

  static ByteSource source(byte[] input) {
    return new ByteSource() {
      @Override
      public String name() {
        return "input";
      }

      @Override
      public long size() {
        return input.length;
      }

      @Override
      public int read(long position, byte[] target, int at, int length) {
        if (position >= input.length) {
          return -1;
        }
        int count = (int) Math.min(length, input.length - position);
        System.arraycopy(input, Math.toIntExact(position), target, at, count);
        return count;
      }

      @Override
      public void close() {}
    };
  }
}

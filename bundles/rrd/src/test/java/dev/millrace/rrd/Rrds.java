package dev.millrace.rrd;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.store.MemoryStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Short ways to write and read the bytes of an .rrd file. */
public final class Rrds {
  /** Files that Rerun's own SDK wrote. The tests that run the real Rerun use them too. */
  private static final Path FIXTURES =
      Path.of(Files.isDirectory(Path.of("fixtures")) ? "fixtures" : "../../itests/fixtures")
          .toAbsolutePath();

  private Rrds() {}

  public static Path fixture(String name) {
    return FIXTURES.resolve(name + ".rrd");
  }

  public static Stream<Path> fixtures() throws IOException {
    try (Stream<Path> files = Files.list(FIXTURES)) {
      return files.filter(file -> file.toString().endsWith(".rrd")).sorted().toList().stream();
    }
  }

  public static byte[] write(List<? extends Message> messages) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RrdWriter writer = new RrdWriter(out);
    for (Message message : messages) {
      writer.write(message);
    }
    writer.finish();
    return out.toByteArray();
  }

  public static byte[] export(List<? extends ChunkSource> stores, ChunkLimits limits)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RrdWriter writer = new RrdWriter(out);
    Excerpt.copyAll(stores, limits, writer::writeUnchecked);
    writer.finish();
    return out.toByteArray();
  }

  public static ByteSource stream(byte[] bytes) {
    return ByteSource.of("input", new ByteArrayInputStream(bytes));
  }

  /** A reader for which a warning is a failure. */
  public static MessageSource reader(ByteSource bytes) {
    return new RrdReader(
        bytes,
        warning -> {
          throw warning;
        });
  }

  public static Snapshot load(byte[] bytes) {
    return MemoryStore.load(reader(stream(bytes)));
  }

  /** The first store of a file with a footer, as the commands read it. */
  public static ChunkSource merged(ByteSource file) throws IOException {
    return MergedRecordings.merge(
        RrdFile.stores(file).orElseThrow().subList(0, 1),
        Holding.Repeats.POSSIBLE,
        ReadingMemory.about(64 << 20));
  }
}

package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.internal.rrd.EnvelopeBatcher;
import dev.millrace.internal.rrd.EnvelopeEncoder;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.internal.rrd.FlightReader;
import dev.millrace.internal.rrd.RrdVerifier;
import dev.millrace.internal.rrd.TableMessage;
import dev.millrace.query.DataframeQuery;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.RrdReader;
import dev.millrace.rrd.Rrds;
import dev.millrace.rrd.sorbet.ChunkDecoder;
import dev.millrace.rrd.sorbet.ChunkEncoder;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.store.MemoryStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Jazzer's targets, and their seeds. Each may give data or throw a {@link MillraceException}, and
 * nothing else.
 */
public final class Fuzz {
  public static final Map<String, Consumer<byte[]>> TARGETS =
      Map.of(
          "framing",
          Fuzz::framing,
          "protobuf",
          Fuzz::protobuf,
          "lz4",
          Fuzz::lz4,
          "arrow",
          Fuzz::arrow,
          "path",
          Fuzz::path,
          "filter",
          Fuzz::filter,
          "bag",
          FuzzedBags::container,
          "message",
          FuzzedBags::message);

  private static Consumer<byte[]> chosen;

  private Fuzz() {}

  /** Writes a target's seeds into a folder. */
  public static void main(String[] arguments) throws IOException {
    List<byte[]> seeds = seeds(arguments[0]);
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(arguments[1], "seed-" + i), seeds.get(i));
    }
  }

  public static void fuzzerInitialize(String[] arguments) {
    chosen = TARGETS.get(arguments[0]);
  }

  public static void fuzzerTestOneInput(byte[] input) {
    run(chosen, input);
  }

  /** False if the input was refused. */
  public static boolean run(Consumer<byte[]> target, byte[] input) {
    try {
      target.accept(input);
      return true;
    } catch (MillraceException refused) {
      return false;
    }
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
        int count = (int) Math.min(length, input.length - position);
        System.arraycopy(
            input, (int) Math.min(position, input.length), target, at, Math.max(count, 0));
        return position >= input.length ? -1 : count;
      }

      @Override
      public void close() {}
    };
  }

  /** A whole file, as a stream, through its footer, and as {@code verify} reads it. */
  private static void framing(byte[] input) {
    ByteSource file = source(input);
    new RrdReader(file, warning -> {})
        .drainTo(
            new MessageBatch.Sink() {
              @Override
              public void accept(Message message) {}

              @Override
              public void refuse(InputException problem) {}
            });
    try {
      for (ChunkSource store : RrdFile.stores(file).orElse(List.of())) {
        store.entities().forEach(entity -> store.chunks(entity).forEach(ChunkHandle::load));
      }
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    RrdVerifier.verify(file, true, problem -> {});
  }

  /** What a client sends to a hub: one of Rerun's messages, a table, or a part of a flight. */
  private static void protobuf(byte[] input) {
    run(message -> TableMessage.read(message, 1 << 24), input);
    run(FlightMessages::descriptorIn, input);
    run(message -> new FlightReader(message, () -> null), input);
    EnvelopeBatcher batcher =
        new EnvelopeBatcher("sender", 1 << 24, size -> "too large", new EnvelopeBatcher.Decoders());
    batcher.add(input);
    batcher.take().decode(MessageBatch.Sink.strict(message -> {}));
  }

  /** The claimed size, and then a block. */
  private static void lz4(byte[] input) {
    if (input.length >= 4) {
      Payload payload = new Payload(2, Bytes.getInt(input, 0), input, 4, input.length - 4);
      byte[] stream = payload.unpack(new byte[payload.streamBytes()]);
      Payload again = Payload.of(stream);
      if (!Arrays.equals(stream, again.unpack(new byte[stream.length]))) {
        throw new AssertionError("it does not come back the same");
      }
    }
  }

  /** All later code trusts a chunk that was decoded, so it is also stored, queried and written. */
  private static void arrow(byte[] input) {
    Chunk chunk = new ChunkDecoder().decode(input, 0, input.length, true);
    MemoryStore store = new MemoryStore();
    StoreWriter writer = store.openWriter();
    writer.write(List.of(new Message.AddChunk(Recordings.STORE, chunk)));
    writer.write(List.of(new Message.AddChunk(Recordings.STORE, chunk)));
    StoreView view = store.snapshot().stores().get(0);
    for (Timeline timeline : view.timelines()) {
      run(
          unused -> DataframeQuery.on(timeline.name()).fillLatestAt().flat().table(view).next(),
          input);
    }
    Recordings.chunks(view)
        .forEach(
            stored -> {
              byte[] written = new ChunkEncoder().encode(stored).toBytes();
              if (!run(bytes -> new ChunkDecoder().decode(bytes, 0, bytes.length, true), written)) {
                throw new AssertionError("what was written cannot be read");
              }
            });
  }

  private static void path(byte[] input) {
    EntityPath path = EntityPath.parse(new String(input, UTF_8));
    EntityPath half = EntityPath.parse(new String(input, 0, input.length / 2, UTF_8));
    if (!EntityPath.parse(path.toString()).equals(path)
        || !EntityPath.of(path.parts()).equals(path)
        || Integer.signum(path.compareTo(half)) != -Integer.signum(half.compareTo(path))
        || (path.compareTo(half) == 0) != path.equals(half)
        || !path.child("x").isWithin(path)) {
      throw new AssertionError("path " + path + " is inconsistent");
    }
  }

  private static void filter(byte[] input) {
    String text = new String(input, UTF_8);
    EntityFilter filter = EntityFilter.parse(text);
    for (String word : text.split("[ +*-]", 8)) {
      EntityPath path = EntityPath.parse(word);
      if (filter.matches(path) && !filter.reachesInto(path)) {
        throw new AssertionError("it matches " + path + ", and does not reach it");
      }
    }
  }

  public static List<byte[]> seeds(String target) throws IOException {
    if (target.equals("bag")) {
      return FuzzedBags.containers();
    } else if (target.equals("message")) {
      return FuzzedBags.messages();
    } else if (target.equals("path") || target.equals("filter")) {
      return Stream.of(
              "/a/b",
              "a\\ b/\\u{1F600}/10",
              "/world/** - /world/car + /__properties/**",
              "//\\\\/\\n",
              "-a/**\n+ $origin")
          .map(text -> text.getBytes(UTF_8))
          .toList();
    }
    List<byte[]> seeds = new ArrayList<>();
    Set<ChunkSchema> seen = new HashSet<>();
    List<Message> messages = new ArrayList<>();
    for (Path fixture : Rrds.fixtures().toList()) {
      Rrds.reader(Rrds.stream(Files.readAllBytes(fixture))).forEach(messages::add);
    }
    for (Message message : messages) {
      if (message instanceof Message.AddChunk add && !seen.add(add.chunk().schema())) {
        continue;
      }
      byte[] stream =
          message instanceof Message.AddChunk add
              ? new ChunkEncoder().encode(add.chunk()).toBytes()
              : null;
      if (target.equals("framing")) {
        seeds.add(Rrds.write(List.of(message, Recordings.scalar("/a", 1))));
      } else if (target.equals("protobuf")) {
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        new EnvelopeEncoder(seeds.size() % 2 == 0).encode(message).writeTo(envelope);
        seeds.add(envelope.toByteArray());
        if (stream != null && seeds.size() % 9 == 0) {
          seeds.add(
              new TableMessage("t", new IpcReader(stream, 0, stream.length, true).readTable())
                  .toBytes());
        }
      } else if (stream != null) {
        Payload packed = Payload.of(stream);
        seeds.add(
            target.equals("arrow")
                ? stream
                : ByteBuffer.allocate(4 + packed.length())
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(stream.length)
                    .put(packed.array(), 0, packed.length())
                    .array());
      }
    }
    return seeds;
  }
}

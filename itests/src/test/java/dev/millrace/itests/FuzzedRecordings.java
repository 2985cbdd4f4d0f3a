package dev.millrace.itests;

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
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.internal.read.Totals;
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
import dev.millrace.rrd.footer.FooterChunkList;
import dev.millrace.rrd.sorbet.ChunkDecoder;
import dev.millrace.rrd.sorbet.ChunkEncoder;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageEncoder;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.rrd.wire.ProtoReader;
import dev.millrace.rrd.wire.ProtoWriter;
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
import java.util.Set;

/** The fuzz targets for Rerun's files and messages. */
final class FuzzedRecordings {
  private static final byte[] SOUND = FuzzedInput.segment();

  private static List<Message> samples;

  private FuzzedRecordings() {}

  /** A whole file, as a stream, through its footer, and as {@code verify} reads it. */
  static void framing(byte[] input) throws IOException {
    ByteSource file = FuzzedInput.source(input);
    new RrdReader(file, warning -> {})
        .drainTo(
            new MessageBatch.Sink() {
              @Override
              public void accept(Message message) {}

              @Override
              public void refuse(InputException problem) {}
            });
    RrdFile.stores(file).orElse(List.of()).forEach(FuzzedRecordings::readAll);
    RrdVerifier.verify(file, true, problem -> {});
  }

  /** What a client sends to a hub: one of Rerun's messages, a table, or a part of a flight. */
  static void protobuf(byte[] input) {
    Fuzz.run(message -> TableMessage.read(message, 1 << 24), input);
    Fuzz.run(FlightMessages::descriptorIn, input);
    Fuzz.run(message -> new FlightReader(message, () -> null), input);
    EnvelopeBatcher batcher =
        new EnvelopeBatcher("sender", 1 << 24, size -> "too large", new EnvelopeBatcher.Decoders());
    batcher.add(input);
    batcher.take().decode(MessageBatch.Sink.strict(message -> {}));
  }

  /** The claimed size, and then a block. */
  static void lz4(byte[] input) {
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
  static void arrow(byte[] input) {
    Chunk chunk = new ChunkDecoder().decode(input, 0, input.length, true);
    MemoryStore store = new MemoryStore();
    StoreWriter writer = store.openWriter();
    writer.write(List.of(new Message.AddChunk(Recordings.STORE, chunk)));
    writer.write(List.of(new Message.AddChunk(Recordings.STORE, chunk)));
    StoreView view = store.snapshot().stores().get(0);
    for (Timeline timeline : view.timelines()) {
      Fuzz.run(
          unused -> DataframeQuery.on(timeline.name()).fillLatestAt().flat().table(view).next(),
          input);
    }
    Recordings.chunks(view)
        .forEach(
            stored -> {
              byte[] written = new ChunkEncoder().encode(stored).toBytes();
              if (!Fuzz.run(
                  bytes -> new ChunkDecoder().decode(bytes, 0, bytes.length, true), written)) {
                throw new AssertionError("what was written cannot be read");
              }
            });
  }

  /** Asks a store all that a query or an export would ask. */
  static void readAll(ChunkSource store) {
    store.info();
    store.ranges();
    Totals.of(store);
    for (EntityPath entity : store.entities()) {
      store.chunks(entity).forEach(ChunkHandle::load);
    }
    for (Timeline timeline : store.timelines()) {
      DataframeQuery.on(timeline.name()).fillLatestAt().table(store).next();
    }
  }

  /**
   * The two Arrow streams of a footer: the store's schema and its list of chunks. They replace
   * those of a sound file, under a checksum that fits, which mutating the file could never achieve.
   */
  static void footer(byte[] input) throws IOException {
    List<byte[]> streams = FuzzedInput.parts(input, 2);
    byte[] list = streams.get(1);
    ProtoWriter footer =
        new ProtoWriter()
            .message(
                1,
                new ProtoWriter()
                    .message(
                        1, MessageEncoder.storeId(FooterChunkList.storesOf(soundFooter()).get(0)))
                    .message(2, new ProtoWriter().bytes(1, streams.get(0)))
                    .message(4, new Payload(1, list.length, list, 0, list.length).toPart()));
    ProtoReader others = soundFooter();
    others.next();
    while (others.next()) {
      footer.bytes(others.field(), others.copy());
    }
    long at = trailerOf(SOUND).offset();
    ByteSource file =
        FuzzedInput.source(
            Recordings.concat(
                Arrays.copyOf(SOUND, (int) at - Framing.PREFIX_BYTES),
                Framing.prefix(Framing.END, footer.size()),
                Arrays.copyOf(footer.array(), footer.size()),
                Framing.Trailer.of(at, footer.array(), 0, footer.size()).toBytes()));
    RrdVerifier.verify(file, true, problem -> {});
    RrdFile.stores(file)
        .orElseThrow(() -> new MalformedDataException("the footer is not used"))
        .forEach(FuzzedRecordings::readAll);
  }

  private static Framing.Trailer trailerOf(byte[] file) {
    return Framing.Trailer.read(file, file.length - Framing.TRAILER_BYTES);
  }

  /** The sound file's footer, which has a message for each store. */
  private static ProtoReader soundFooter() {
    Framing.Trailer trailer = trailerOf(SOUND);
    return new ProtoReader(SOUND, (int) trailer.offset(), (int) trailer.length());
  }

  static List<byte[]> footers() {
    ProtoReader footer = soundFooter();
    footer.next();
    ProtoReader fields = footer.message();
    byte[][] streams = new byte[2][];
    while (fields.next()) {
      if (fields.field() == 2) {
        streams[0] = fields.unwrapped().copy();
      } else if (fields.field() == 4) {
        Payload list = Payload.readPart(fields.message());
        streams[1] = list.unpack(new byte[list.streamBytes()]);
      }
    }
    return List.of(FuzzedInput.joined(streams));
  }

  /** The fixtures' messages, with one chunk of each schema. */
  private static synchronized List<Message> samples() throws IOException {
    if (samples == null) {
      List<Message> all = new ArrayList<>();
      for (Path fixture : Rrds.fixtures().toList()) {
        Rrds.reader(Rrds.stream(Files.readAllBytes(fixture))).forEach(all::add);
      }
      Set<ChunkSchema> seen = new HashSet<>();
      all.removeIf(
          message -> message instanceof Message.AddChunk add && !seen.add(add.chunk().schema()));
      samples = all;
    }
    return samples;
  }

  static List<byte[]> files() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (Message message : samples()) {
      seeds.add(Rrds.write(List.of(message, Recordings.scalar("/a", 1))));
    }
    return seeds;
  }

  static List<byte[]> envelopes() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (Message message : samples()) {
      ByteArrayOutputStream envelope = new ByteArrayOutputStream();
      new EnvelopeEncoder(seeds.size() % 2 == 0).encode(message).writeTo(envelope);
      seeds.add(envelope.toByteArray());
      if (message instanceof Message.AddChunk add && seeds.size() % 9 == 0) {
        byte[] stream = new ChunkEncoder().encode(add.chunk()).toBytes();
        seeds.add(
            new TableMessage("t", new IpcReader(stream, 0, stream.length, true).readTable())
                .toBytes());
      }
    }
    return seeds;
  }

  static List<byte[]> streams() throws IOException {
    return Recordings.additions(samples()).stream()
        .map(add -> new ChunkEncoder().encode(add.chunk()).toBytes())
        .toList();
  }

  static List<byte[]> blocks() throws IOException {
    return streams().stream()
        .map(
            stream -> {
              Payload packed = Payload.of(stream);
              return ByteBuffer.allocate(4 + packed.length())
                  .order(ByteOrder.LITTLE_ENDIAN)
                  .putInt(stream.length)
                  .put(packed.array(), 0, packed.length())
                  .array();
            })
        .toList();
  }
}

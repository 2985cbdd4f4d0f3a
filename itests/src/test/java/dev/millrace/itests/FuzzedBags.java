package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.bag.Bag;
import dev.millrace.bag.BagImport;
import dev.millrace.bag.Topic;
import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.TimeRange;
import dev.millrace.importer.mcap.McapImporter;
import dev.millrace.importer.mcap.format.McapBag;
import dev.millrace.importer.ros1.Ros1Importer;
import dev.millrace.rrd.sorbet.ChunkDecoder;
import dev.millrace.rrd.sorbet.ChunkEncoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The fuzzers' targets for bags. */
final class FuzzedBags {
  private static final StoreId STORE = StoreId.recording("fuzz", "bag");

  private static final MessageBatch.Sink DISCARD =
      new MessageBatch.Sink() {
        @Override
        public void accept(Message message) {
          if (message instanceof Message.AddChunk add) {
            byte[] written = new ChunkEncoder().encode(add.chunk()).toBytes();
            if (!Fuzz.run(
                bytes -> new ChunkDecoder().decode(bytes, 0, bytes.length, true), written)) {
              throw new AssertionError("an imported chunk cannot be read back");
            }
          }
        }

        @Override
        public void refuse(InputException problem) {}
      };

  private static final List<List<String>> LANGUAGES =
      List.of(
          List.of("cdr", "ros2msg"),
          List.of("cdr", "ros2idl"),
          List.of("ros1", "ros1msg"),
          List.of("protobuf", "protobuf"),
          List.of("json", "jsonschema"));

  private FuzzedBags() {}

  private static ImportRequest request() {
    return new ImportRequest(STORE, Map.of("scalars", List.of("true")), warning -> {});
  }

  /** A whole file. */
  static void container(byte[] input) {
    RecordingImporter importer =
        input.length > 0 && input[0] == '#' ? new Ros1Importer() : new McapImporter();
    try (Import source = importer.open(Fuzz.source(input), request())) {
      source.drainTo(DISCARD);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  /**
   * The number of a language, a type's name and its definition with their lengths, and then one
   * message.
   */
  static void message(byte[] input) {
    ByteReader in = new ByteReader(input);
    List<String> language = LANGUAGES.get(in.u8() % LANGUAGES.size());
    Topic.Schema schema =
        new Topic.Schema(1, new String(sized(in), UTF_8), language.get(1), sized(in));
    Topic topic = new Topic(1, "/t", language.get(0), schema, Map.of());
    Iterator<Bag.Block> blocks =
        List.of(
                new Bag.Block(
                    1, sink -> sink.accept(topic, 0, 1, 1, input, in.position(), in.remaining())))
            .iterator();
    Bag bag =
        new Bag() {
          @Override
          public Long start() {
            return 1L;
          }

          @Override
          public Bag.Block next(Bag.Selection wanted) {
            return blocks.hasNext() ? blocks.next() : null;
          }
        };
    try (Import source = BagImport.of("input", bag, request())) {
      source.drainTo(DISCARD);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static byte[] sized(ByteReader in) {
    return Arrays.copyOfRange(in.array(), in.take(in.u16()), in.position());
  }

  static List<byte[]> containers() throws IOException {
    List<byte[]> files = new ArrayList<>();
    for (String name : List.of("ros2.mcap", "foxglove.mcap", "none.bag", "lz4.bag")) {
      files.add(Files.readAllBytes(Path.of("fixtures/bags", name)));
    }
    return files;
  }

  /**
   * The first message of each topic of the fixtures, and some in languages that they do not use.
   */
  static List<byte[]> messages() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String name : List.of("ros2.mcap", "foxglove.mcap")) {
      ByteSource file = Fuzz.source(Files.readAllBytes(Path.of("fixtures/bags", name)));
      Set<Topic> seen = new HashSet<>();
      Bag bag = new McapBag(file, warning -> {});
      for (Bag.Block block; (block = bag.next(topic -> TimeRange.ALL)) != null; ) {
        block
            .content()
            .read(
                (topic, position, logTime, publishTime, data, at, length) -> {
                  if (seen.add(topic)) {
                    Topic.Schema schema = topic.schema();
                    seeds.add(
                        seed(
                            name.startsWith("ros2") ? 0 : 3,
                            schema.name(),
                            schema.data(),
                            Arrays.copyOfRange(data, at, at + length)));
                  }
                });
      }
    }
    seeds.add(
        seed(
            1,
            "a/msg/B",
            "module a { module msg { typedef double p[2]; struct B { short x; sequence<string, 4> z; }; }; };"
                .getBytes(UTF_8),
            new byte[] {0, 1, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0}));
    seeds.add(seed(2, "a/B", "time t\nstring[] s".getBytes(UTF_8), new byte[12]));
    seeds.add(
        seed(
            4,
            "J",
            "{'properties':{'a':{'type':'array','items':{'$ref':'#/properties/b'}},'b':{'type':'integer'}}}"
                .replace('\'', '"')
                .getBytes(UTF_8),
            "{\"a\":[1],\"b\":2}".getBytes(UTF_8)));
    return seeds;
  }

  private static byte[] seed(int language, String type, byte[] definition, byte[] message) {
    return ByteBuffer.allocate(5 + type.length() + definition.length + message.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put((byte) language)
        .putShort((short) type.length())
        .put(type.getBytes(UTF_8))
        .putShort((short) definition.length)
        .put(definition)
        .put(message)
        .array();
  }
}

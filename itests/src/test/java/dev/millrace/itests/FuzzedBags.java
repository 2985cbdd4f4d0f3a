package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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
import dev.millrace.chunk.TimeRange;
import dev.millrace.importer.mcap.McapImporter;
import dev.millrace.importer.mcap.format.McapBag;
import dev.millrace.importer.ros1.Ros1Importer;
import dev.millrace.importer.ros2.Ros2Importer;
import dev.millrace.rrd.sorbet.ChunkDecoder;
import dev.millrace.rrd.sorbet.ChunkEncoder;
import dev.millrace.rrd.wire.ProtoWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The fuzz targets for bags: their files, and the definitions and messages in them. */
final class FuzzedBags {
  private static final StoreId STORE = StoreId.recording("fuzz", "bag");

  /** Checks that each chunk can be written and read again. */
  static final MessageBatch.Sink READ_BACK =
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
  static void container(byte[] input) throws IOException {
    RecordingImporter importer =
        input.length > 0 && input[0] == '#' ? new Ros1Importer() : new McapImporter();
    try (Import source = importer.open(FuzzedInput.source(input), request())) {
      source.drainTo(READ_BACK);
    }
  }

  /** A ROS 2 bag's database. */
  static void sqlite(byte[] input) throws IOException {
    try (ByteSource file =
            ByteSource.of(Files.write(FuzzedInput.emptyFolder("sqlite").resolve("a.db3"), input));
        Import source = new Ros2Importer().open(file, request())) {
      source.drainTo(READ_BACK);
    }
  }

  /** The metadata.yaml of a ROS 2 bag, whose folder also has the file a_0.mcap. */
  static void folder(byte[] input) throws IOException {
    Path folder = FuzzedInput.emptyFolder("yaml");
    byte[] magic = "\211MCAP0\r\n".getBytes(ISO_8859_1);
    Files.write(folder.resolve("a_0.mcap"), magic);
    Files.write(folder.resolve("metadata.yaml"), FuzzedInput.stretched(input));
    new Ros2Importer().recognisesFolder(folder);
    try (Import source = new Ros2Importer().openFolder(folder, request())) {
      source.drainTo(READ_BACK);
    }
  }

  /** As {@link #message}, with seeds that are small and use all of each language. */
  static void definition(byte[] input) throws IOException {
    message(FuzzedInput.stretched(input));
  }

  /** Four parts: the digit of a language, a type's name, its definition, and one message. */
  static void message(byte[] input) throws IOException {
    List<byte[]> parts = FuzzedInput.parts(input, 4);
    List<String> language =
        LANGUAGES.get(Math.floorMod(input.length == 0 ? 0 : input[0] - '0', LANGUAGES.size()));
    Topic.Schema schema =
        new Topic.Schema(1, new String(parts.get(1), UTF_8), language.get(1), parts.get(2));
    Topic topic = new Topic(1, "/t", language.get(0), schema, Map.of());
    byte[] message = parts.get(3);
    Iterator<Bag.Block> blocks =
        List.of(new Bag.Block(1, sink -> sink.accept(topic, 0, 1, 1, message, 0, message.length)))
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
      source.drainTo(READ_BACK);
    }
  }

  /** The tables of a ROS 2 bag, in pages so small that the whole file has 4 kB. */
  static List<byte[]> databases() throws IOException, SQLException {
    Path file = FuzzedInput.emptyFolder("sqlite").resolve("seed.db3");
    try (java.sql.Connection database =
            new org.sqlite.SQLiteConfig().createConnection("jdbc:sqlite:" + file);
        java.sql.Statement sql = database.createStatement()) {
      sql.executeUpdate(
          """
          PRAGMA page_size = 512;
          PRAGMA synchronous = OFF;
          CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format);
          CREATE TABLE message_definitions(id INTEGER PRIMARY KEY, topic_type, encoding, encoded_message_definition);
          CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data);
          CREATE INDEX timestamp_idx ON messages(timestamp);
          INSERT INTO topics VALUES (1, '/a', 'a/msg/B', 'cdr'), (2, '/b', 'a/msg/C', 'cdr');
          INSERT INTO message_definitions VALUES (1, 'a/msg/B', 'ros2msg', 'int32 x');
          INSERT INTO messages VALUES (1, 1, 5, x'0001000007000000'), (2, 2, 6, zeroblob(600));
          """);
    }
    return List.of(Files.readAllBytes(file));
  }

  static List<byte[]> metadata() {
    return FuzzedInput.texts(
        """
        rosbag2_bagfile_information:
          version: 9
          starting_time:
            nanoseconds_since_epoch: 1700000000000000000
          compression_format: ""
          compression_mode: ""
          relative_file_paths:
            - a/a_0.mcap
          custom_data: &mine
            robot: r2
            day: 2024-02-29
            "on": !!float 1.5
            logo: !!binary AAEC
          again: {<<: *mine, tags: !!set {a, b}}
        """,
        "rosbag2_bagfile_information: {relative_file_paths: [a_0.mcap], compression_format: zstd, compression_mode: message, x: [\0161, \017]}");
  }

  static List<byte[]> containers() throws IOException {
    List<byte[]> files = new ArrayList<>();
    for (String name : List.of("ros2.mcap", "foxglove.mcap", "none.bag", "lz4.bag")) {
      files.add(Files.readAllBytes(Path.of("fixtures/bags", name)));
    }
    return files;
  }

  /** The first message of each topic of the fixtures. */
  static List<byte[]> messages() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String name : List.of("ros2.mcap", "foxglove.mcap")) {
      ByteSource file = FuzzedInput.source(Files.readAllBytes(Path.of("fixtures/bags", name)));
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
    return seeds;
  }

  static List<byte[]> definitions() {
    byte[] zeros = Arrays.copyOf(new byte[] {0, 1}, 64);
    ProtoWriter type =
        new ProtoWriter()
            .string(1, "B")
            .message(2, field("x", 1, 1, 18))
            .message(2, field("r", 2, 3, 2))
            .message(2, field("e", 3, 1, 14).string(6, ".a.E"))
            .message(2, field("b", 4, 3, 11).string(6, ".a.B"))
            .message(2, field("s", 5, 1, 9));
    ProtoWriter file =
        new ProtoWriter()
            .string(1, "a.proto")
            .string(2, "a")
            .message(4, type)
            .message(
                5,
                new ProtoWriter()
                    .string(1, "E")
                    .message(2, new ProtoWriter().string(1, "ON").number(2, 1)))
            .string(12, "proto3");
    return List.of(
        seed(
            0,
            "a/msg/B",
            "int8 K=1 # c\nstring<=4 s \"d\"\nC[<=2] c\nwstring w\nbool[2] b\n===\nMSG: a/C\nfloat64 x\n",
            zeros),
        seed(
            0,
            "a/srv/S_Event",
            "int8 a\n---\nint8 b\n===\nMSG: service_msgs/ServiceEventInfo\nuint8 event_type",
            zeros),
        seed(0, "a/msg/B", "#\016-\017\nuint8[] data", zeros),
        seed(
            1,
            "a/msg/B",
            "#include \"x\"\nmodule a { module msg { /* c */ typedef double p[2]; const long K = 1; struct C { unsigned long long u; }; @verbatim (text=\"t\") struct B { short x; sequence<string, 4> z; p q; a::msg::C c; }; }; };",
            zeros),
        seed(
            2,
            "a/B",
            "Header header\nduration[] d\n===\nMSG: std_msgs/Header\nuint32 seq\ntime stamp\nstring frame_id",
            new byte[20]),
        seed(
            3,
            "a.B",
            bytes(new ProtoWriter().message(1, file)),
            bytes(
                new ProtoWriter()
                    .number(1, 3)
                    .fixed32(2, 0)
                    .number(3, 1)
                    .message(4, new ProtoWriter().string(5, "s")))),
        seed(
            4,
            "J",
            "{'properties':{'a':{'type':'array','items':{'$ref':'#/properties/b'}},'b':{'type':['integer','null']},'c':{'type':'string','contentEncoding':'base64'},'d':{'type':'number'},'e':{'type':'boolean'},'f':{}}}"
                .replace('\'', '"'),
            FuzzedInput.json("{'a':[1],'b':2,'c':'AAEC','d':1.5,'e':true,'f':[{}]}").get(0)));
  }

  /** A FieldDescriptorProto. */
  private static ProtoWriter field(String name, int number, int label, int type) {
    return new ProtoWriter().string(1, name).number(3, number).number(4, label).number(5, type);
  }

  private static byte[] bytes(ProtoWriter message) {
    return Arrays.copyOf(message.array(), message.size());
  }

  private static byte[] seed(int language, String type, String definition, byte[] message) {
    return seed(language, type, definition.getBytes(UTF_8), message);
  }

  private static byte[] seed(int language, String type, byte[] definition, byte[] message) {
    return FuzzedInput.joined(
        new byte[] {(byte) ('0' + language)}, type.getBytes(UTF_8), definition, message);
  }
}

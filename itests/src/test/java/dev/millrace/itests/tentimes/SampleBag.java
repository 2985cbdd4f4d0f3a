package dev.millrace.itests.tentimes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes one bag in each of the three formats. Message N holds the number N, and the topics take
 * turns. Every topic has a type of its own, so the definitions grow with the topics.
 */
record SampleBag(int topics, int messages) {
  private static final int CHUNK_MESSAGES = 5000;
  private static final String DEFINITION = "float64 value\nstring state\n";
  private static final byte[] MCAP_MAGIC = pack((byte) 0x89, "MCAP0\r\n");
  private static final String ROS1_MAGIC = "#ROSBAG V2.0\n";

  private static long nanos(int message) {
    return 1_700_000_000_000_000_000L + 1_000_000L * message;
  }

  private static String name(int topic) {
    return "/robot/sensor" + topic;
  }

  private static byte[] cdr(int message) {
    return pack(0x100, (double) message, sized("ok\0"));
  }

  /** With chunks and a summary, but without the optional indexes of single messages. */
  Path writeMcap(Path file) throws IOException {
    ByteArrayOutputStream channels = new ByteArrayOutputStream();
    for (int topic = 0; topic < topics; topic++) {
      short id = (short) (topic + 1);
      channels.writeBytes(
          mcapRecord(3, id, sized("acme/msg/T" + topic), sized("ros2msg"), sized(DEFINITION)));
      channels.writeBytes(mcapRecord(4, id, id, sized(name(topic)), sized("cdr"), 0));
    }
    ByteArrayOutputStream index = new ByteArrayOutputStream();
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      out.write(pack(MCAP_MAGIC, mcapRecord(1, sized("ros2"), sized("")), channels.toByteArray()));
      for (int from = 0; from < messages; from += CHUNK_MESSAGES) {
        int to = Math.min(messages, from + CHUNK_MESSAGES);
        ByteArrayOutputStream records = new ByteArrayOutputStream();
        for (int n = from; n < to; n++) {
          records.writeBytes(
              mcapRecord(5, (short) (n % topics + 1), n, nanos(n), nanos(n), cdr(n)));
        }
        long size = records.size();
        byte[] times = pack(nanos(from), nanos(to - 1));
        byte[] chunk = mcapRecord(6, times, size, 0, sized(""), size, records.toByteArray());
        index.writeBytes(
            mcapRecord(8, times, out.length(), (long) chunk.length, 0, 0L, sized(""), size, size));
        out.write(chunk);
      }
      out.write(mcapRecord(15, 0));
      byte[] footer = mcapRecord(2, out.length(), 0L, 0);
      out.write(pack(channels.toByteArray(), index.toByteArray(), footer, MCAP_MAGIC));
    }
    return file;
  }

  private static byte[] mcapRecord(int op, Object... fields) {
    byte[] content = pack(fields);
    return pack((byte) op, (long) content.length, content);
  }

  /** With the index of connections and chunks that a recorder writes when it stops. */
  Path writeRos1(Path file) throws IOException {
    ByteArrayOutputStream index = new ByteArrayOutputStream();
    for (int topic = 0; topic < topics; topic++) {
      index.writeBytes(ros1Connection(topic));
    }
    int chunks = 0;
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      out.write(ros1Head(0, 0));
      for (int from = 0; from < messages; from += CHUNK_MESSAGES, chunks++) {
        int to = Math.min(messages, from + CHUNK_MESSAGES);
        ByteArrayOutputStream records = new ByteArrayOutputStream();
        Map<Integer, Integer> counts = new TreeMap<>();
        for (int n = from; n < to; n++) {
          records.writeBytes(n < topics ? ros1Connection(n) : new byte[0]);
          records.writeBytes(
              ros1Record(
                  2, pack((double) n, sized("ok")), "conn", n % topics, "time", ros1Time(n)));
          counts.merge(n % topics, 1, Integer::sum);
        }
        ByteArrayOutputStream pairs = new ByteArrayOutputStream();
        counts.forEach((topic, count) -> pairs.writeBytes(pack(topic, count)));
        index.writeBytes(
            ros1Record(
                6,
                pairs.toByteArray(),
                "ver",
                1,
                "chunk_pos",
                out.length(),
                "start_time",
                ros1Time(from),
                "end_time",
                ros1Time(to - 1),
                "count",
                counts.size()));
        out.write(
            ros1Record(5, records.toByteArray(), "compression", "none", "size", records.size()));
      }
      byte[] head = ros1Head(out.length(), chunks);
      out.write(index.toByteArray());
      out.seek(0);
      out.write(head);
    }
    return file;
  }

  private byte[] ros1Head(long indexAt, int chunks) {
    return pack(
        ROS1_MAGIC,
        ros1Record(
            3, new byte[0], "index_pos", indexAt, "conn_count", topics, "chunk_count", chunks));
  }

  private static byte[] ros1Connection(int topic) {
    byte[] type = ros1Fields("type", "acme/T" + topic, "message_definition", DEFINITION);
    return ros1Record(7, type, "conn", topic, "topic", name(topic));
  }

  private static byte[] ros1Time(int message) {
    return pack((int) (nanos(message) / 1_000_000_000), (int) (nanos(message) % 1_000_000_000));
  }

  private static byte[] ros1Record(int op, byte[] data, Object... header) {
    return pack(sized(pack(ros1Fields("op", (byte) op), ros1Fields(header))), sized(data));
  }

  private static byte[] ros1Fields(Object... namesAndValues) {
    ByteArrayOutputStream fields = new ByteArrayOutputStream();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      fields.writeBytes(sized(pack(namesAndValues[i], "=", namesAndValues[i + 1])));
    }
    return fields.toByteArray();
  }

  /** The tables and columns of a ROS 2 database that an importer needs. */
  Path writeRos2(Path file) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement sql = database.createStatement()) {
      database.setAutoCommit(false);
      sql.execute("CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format)");
      sql.execute(
          "CREATE TABLE message_definitions(id INTEGER PRIMARY KEY, topic_type, encoding, encoded_message_definition)");
      sql.execute(
          "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB)");
      sql.execute("CREATE INDEX timestamp_idx ON messages (timestamp ASC)");
      for (int topic = 0; topic < topics; topic++) {
        sql.execute(
            "INSERT INTO topics VALUES (%d, '%s', 'acme/msg/T%d', 'cdr')"
                .formatted(topic + 1, name(topic), topic));
        sql.execute(
            "INSERT INTO message_definitions VALUES (%d, 'acme/msg/T%d', 'ros2msg', '%s')"
                .formatted(topic + 1, topic, DEFINITION));
      }
      try (PreparedStatement insert =
          database.prepareStatement("INSERT INTO messages VALUES (NULL, ?, ?, ?)")) {
        for (int n = 0; n < messages; n++) {
          insert.setInt(1, n % topics + 1);
          insert.setLong(2, nanos(n));
          insert.setBytes(3, cdr(n));
          insert.addBatch();
          if (n % CHUNK_MESSAGES == 0 || n == messages - 1) {
            insert.executeBatch();
          }
        }
      }
      database.commit();
    }
    return file;
  }

  /** A value with its length before it. */
  private static byte[] sized(Object value) {
    byte[] bytes = pack(value);
    return pack(bytes.length, bytes);
  }

  /** Joins numbers in little-endian order, and text and bytes as they are. */
  private static byte[] pack(Object... values) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteBuffer scratch = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (Object value : values) {
      if (value instanceof Double number) {
        out.writeBytes(scratch.putDouble(0, number).array());
      } else if (value instanceof Number number) {
        int bytes =
            value instanceof Byte
                ? 1
                : value instanceof Short ? 2 : value instanceof Integer ? 4 : 8;
        out.write(scratch.putLong(0, number.longValue()).array(), 0, bytes);
      } else {
        out.writeBytes(value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
      }
    }
    return out.toByteArray();
  }
}

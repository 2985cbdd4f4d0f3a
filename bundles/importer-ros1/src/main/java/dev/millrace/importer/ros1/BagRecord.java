package dev.millrace.importer.ros1;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.bag.Topic;
import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * One record after another, from bytes in memory. A record is a header of {@code name=value} fields
 * and then data, each with its length.
 */
final class BagRecord {
  static final int MESSAGE = 2;
  static final int BAG_HEADER = 3;
  static final int CHUNK = 5;
  static final int CHUNK_INFO = 6;
  static final int CONNECTION = 7;

  final ByteReader data;
  private final byte[] bytes;
  private final ByteReader rest;
  private final ByteReader value;
  private int headerAt;
  private int headerBytes;

  BagRecord(byte[] bytes) {
    this.bytes = bytes;
    rest = new ByteReader(bytes);
    data = new ByteReader(bytes);
    value = new ByteReader(bytes);
  }

  /**
   * Moves to the next record; false at the end. An incomplete last record is skipped if the file is
   * known to be cut off, and is an error otherwise.
   */
  boolean next(boolean cutOff) {
    if (rest.remaining() == 0 || (cutOff && !isComplete())) {
      return false;
    }
    long length = nextHeader();
    data.reset(bytes, rest.take(length), (int) length);
    return true;
  }

  /** Reads only a header, and returns the length of its data. */
  long nextHeader() {
    long length = rest.u32();
    headerAt = rest.take(length);
    headerBytes = (int) length;
    return rest.u32();
  }

  private boolean isComplete() {
    long header =
        rest.remaining() < 8 ? 0 : Integer.toUnsignedLong(Bytes.getInt(bytes, rest.position()));
    return header > 0
        && header + 8 <= rest.remaining()
        && header
                + 8
                + Integer.toUnsignedLong(Bytes.getInt(bytes, rest.position() + 4 + (int) header))
            <= rest.remaining();
  }

  /** The value of a field of the header. The reader is reused by the next call. */
  ByteReader field(String name) {
    for (value.reset(bytes, headerAt, headerBytes); value.remaining() > 0; ) {
      long length = value.u32();
      int at = value.take(length);
      int same = 0;
      while (same < name.length() && same < length && bytes[at + same] == name.charAt(same)) {
        same++;
      }
      if (same == name.length() && same < length && bytes[at + same] == '=') {
        value.reset(bytes, at + same + 1, (int) length - same - 1);
        return value;
      }
    }
    throw new MalformedDataException("a record has no field '" + name + "'");
  }

  int op() {
    return field("op").u8();
  }

  int connection() {
    return (int) field("conn").u32();
  }

  String text(String name) {
    ByteReader text = field(name);
    return text.text(text.remaining());
  }

  long time(String name) {
    ByteReader time = field(name);
    return time.u32() * 1_000_000_000 + time.u32();
  }

  /** A connection's data is a list of fields too. */
  Topic toTopic() {
    Map<String, String> fields = new TreeMap<>();
    while (data.remaining() > 0) {
      String[] pair = data.text().split("=", 2);
      fields.put(pair[0], pair.length > 1 ? pair[1] : "");
    }
    Topic.Schema schema =
        new Topic.Schema(
            connection(),
            fields.getOrDefault("type", ""),
            "ros1msg",
            fields.getOrDefault("message_definition", "").getBytes(UTF_8));
    fields.keySet().removeAll(Set.of("topic", "type", "message_definition"));
    return new Topic(connection(), text("topic"), "ros1", schema, fields);
  }
}

package dev.millrace.importer.mcap.format;

import dev.millrace.bag.Bag;
import dev.millrace.bag.Topic;
import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.TimeRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a file holds, and where, as its summary or a scan has found. It does not change once blocks
 * are being read.
 */
final class Contents {
  /**
   * Every message record is longer than this, so dividing the records' uncompressed offsets by it
   * still gives each message a different position.
   */
  static final int POSITION_BYTES = 16;

  /**
   * A chunk's record, or a run of records outside any chunk.
   *
   * @param channels those that it has messages of; empty if that is not known
   */
  record Extent(
      long offset,
      long length,
      boolean isChunk,
      long unpackedBytes,
      TimeRange times,
      List<Integer> channels) {}

  final List<Extent> extents = new ArrayList<>();
  final Map<Integer, Topic> topics = new HashMap<>();
  final Map<String, Map<String, String>> metadata = new TreeMap<>();
  Bag.@Nullable Statistics statistics;
  private final Map<Integer, Topic.Schema> schemas = new HashMap<>();

  /** Remembers a schema, channel, metadata or statistics record, and ignores any other. */
  void learn(int op, ByteReader in) {
    switch (op) {
      case Op.SCHEMA -> {
        int id = in.u16();
        if (!schemas.containsKey(id)) {
          schemas.put(id, new Topic.Schema(id, in.text(), in.text(), in.bytes(in.u32())));
        }
      }
      case Op.CHANNEL -> {
        int id = in.u16();
        int schema = in.u16();
        ByteReader.require(
            schema == 0 || schemas.containsKey(schema),
            "a channel names a schema that is not defined before it");
        topics.putIfAbsent(
            id,
            new Topic(id, in.text(), in.text(), schema == 0 ? null : schemas.get(schema), map(in)));
      }
      case Op.METADATA -> {
        String name = in.text();
        // The record called rosbag2 only repeats a bag's metadata.yaml.
        if (!name.equals("rosbag2")) {
          metadata.computeIfAbsent(name, unused -> new TreeMap<>()).putAll(map(in));
        }
      }
      case Op.STATISTICS -> {
        Map<Integer, Long> counts = new HashMap<>();
        statistics =
            new Bag.Statistics(
                unsigned(in),
                in.u16(),
                in.u32(),
                in.u32(),
                in.u32(),
                in.u32(),
                unsigned(in),
                unsigned(in),
                counts);
        for (ByteReader entries = in.part(in.u32()); entries.remaining() > 0; ) {
          counts.put(entries.u16(), unsigned(entries));
        }
      }
      default -> {}
    }
  }

  private static Map<String, String> map(ByteReader in) {
    Map<String, String> map = new TreeMap<>();
    for (ByteReader entries = in.part(in.u32()); entries.remaining() > 0; ) {
      map.put(entries.text(), entries.text());
    }
    return map;
  }

  /**
   * Reads an unsigned time or count. A value above Rerun's greatest becomes that greatest value.
   */
  static long unsigned(ByteReader in) {
    long value = in.i64();
    return value < 0 ? Long.MAX_VALUE : value;
  }
}

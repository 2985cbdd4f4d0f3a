package dev.millrace.bag;

import dev.millrace.bag.decode.Decoder;
import dev.millrace.bag.map.Rows;
import dev.millrace.bag.map.Specs;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The static data that describes a bag and its topics, under the names that Rerun gives it. */
final class Descriptions {
  private static final DataType TEXT = DataType.of(TypeKind.UTF8);
  private static final DataType U16 = DataType.of(TypeKind.UINT16);
  private static final DataType U64 = DataType.of(TypeKind.UINT64);
  private static final DataType PAIRS = pairs("first", TEXT, "second", TEXT);

  private Descriptions() {}

  private static DataType pairs(String key, DataType keys, String value, DataType values) {
    DataType pair =
        DataType.struct(List.of(new Field(key, keys, false), new Field(value, values, false)));
    return DataType.list(TypeKind.LIST, new Field("item", pair, false));
  }

  private static List<Map<String, Object>> pairs(String key, String value, Map<?, ?> map) {
    return new TreeMap<Object, Object>(map)
        .entrySet().stream()
            .map(entry -> Map.of(key, entry.getKey(), value, entry.getValue()))
            .toList();
  }

  static Chunk ofTopic(Topic topic, EntityPath entity) {
    Map<ComponentSpec, List<?>> cells = new HashMap<>();
    cells.put(Specs.of("McapChannel:id", "ChannelId", U16), List.of(topic.id & 0xFFFF));
    cells.put(Specs.of("McapChannel:topic", "Text"), List.of(topic.name));
    cells.put(Specs.of("McapChannel:message_encoding", "Text"), List.of(topic.encoding));
    cells.put(
        Specs.of("McapChannel:metadata", "KeyValuePairs", PAIRS),
        List.of(pairs("first", "second", topic.metadata)));
    Topic.Schema schema = topic.schema;
    if (schema != null) {
      cells.put(Specs.of("McapSchema:id", "SchemaId", U16), List.of(schema.id() & 0xFFFF));
      cells.put(Specs.of("McapSchema:name", "Text"), List.of(schema.name()));
      cells.put(Specs.of("McapSchema:encoding", "Text"), List.of(schema.encoding()));
      ColumnBuilder bytes = new ColumnBuilder(Decoder.BLOB.element());
      bytes.addPacked(schema.data(), 0, schema.data().length);
      cells.put(Specs.of("McapSchema:data", "Blob"), List.of(bytes.view()));
    }
    return Rows.staticChunk(entity, topic.id, cells);
  }

  /**
   * The recording's start time. The earlier the start, the greater its row id. If several bags go
   * into one recording, the earliest start therefore wins.
   */
  static List<Chunk> ofStart(@Nullable Long start) {
    return start == null
        ? List.of()
        : List.of(
            Rows.staticChunk(
                EntityPath.PROPERTIES,
                Long.MAX_VALUE - start,
                Map.of(Archetypes.RECORDING_INFO.field("start_time"), List.of(start))));
  }

  /**
   * The bag's metadata and statistics. Metadata is stored twice: as Rerun's lists of pairs, and as
   * properties by which users can find the run.
   */
  static List<Chunk> ofBag(Bag bag) {
    List<Chunk> chunks = new ArrayList<>();
    Map<ComponentSpec, List<?>> cells = new HashMap<>();
    bag.metadata()
        .forEach(
            (name, entries) -> {
              Map<ComponentSpec, List<?>> property = new HashMap<>();
              entries.forEach(
                  (key, value) ->
                      property.put(
                          ComponentSpec.of(
                              ComponentDescriptor.of(key.isEmpty() ? "value" : key), TEXT),
                          List.of(value)));
              String group = name.isEmpty() ? "metadata" : name;
              if (!property.isEmpty()) {
                chunks.add(Rows.staticChunk(EntityPath.PROPERTIES.child(group), 0, property));
              }
              cells.put(
                  ComponentSpec.of(
                      new ComponentDescriptor(
                          group, "McapMetadata", "rerun.components.KeyValuePairs"),
                      PAIRS),
                  List.of(pairs("first", "second", entries)));
            });
    Bag.Statistics counts = bag.statistics();
    if (counts != null) {
      Map.of(
              "message",
              counts.messages(),
              "schema",
              counts.schemas(),
              "channel",
              counts.channels(),
              "attachment",
              counts.attachments(),
              "metadata",
              counts.metadata(),
              "chunk",
              counts.chunks())
          .forEach(
              (what, count) ->
                  cells.put(
                      Specs.of("McapStatistics:" + what + "_count", "Count", U64), List.of(count)));
      cells.put(
          Specs.of("McapStatistics:message_start_time", "Timestamp"), List.of(counts.start()));
      cells.put(Specs.of("McapStatistics:message_end_time", "Timestamp"), List.of(counts.end()));
      cells.put(
          Specs.of(
              "McapStatistics:channel_message_counts",
              "ChannelMessageCounts",
              pairs("channel_id", U16, "message_count", U64)),
          List.of(pairs("channel_id", "message_count", counts.byChannel())));
    }
    if (!cells.isEmpty()) {
      chunks.add(Rows.staticChunk(EntityPath.PROPERTIES, 0, cells));
    }
    return chunks;
  }
}

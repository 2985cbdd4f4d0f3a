package dev.millrace.bag;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stream of messages of one type, which MCAP calls a channel and ROS 1 a connection. Topics are
 * compared by identity, so a bag must use the same object for all of a topic's messages.
 */
public final class Topic {
  /**
   * The type of a topic's messages.
   *
   * @param encoding ros2msg, ros2idl, ros1msg, protobuf or jsonschema
   * @param data the definition, which is empty if the container has none
   */
  @SuppressWarnings("ArrayRecordComponent") // schemas are never compared
  public record Schema(int id, String name, String encoding, byte[] data) {}

  final int id;
  final String name;
  final String encoding;
  final @Nullable Schema schema;
  final Map<String, String> metadata;

  /**
   * Describes a topic.
   *
   * @param encoding how the messages are serialised: cdr, ros1, protobuf or json
   * @param schema null if the file does not name the messages' type
   */
  public Topic(
      int id, String name, String encoding, @Nullable Schema schema, Map<String, String> metadata) {
    this.id = id;
    this.name = name;
    this.encoding = encoding;
    this.schema = schema;
    this.metadata = metadata;
  }

  /** The type of its messages; null if the container does not name one. */
  public @Nullable Schema schema() {
    return schema;
  }
}

package dev.millrace.bag.decode;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A type of message, as its definition gives it. */
public interface MessageType {
  /** The type's name with dots between its parts, such as {@code sensor_msgs.msg.Imu}. */
  String name();

  /**
   * Makes a decoder.
   *
   * @param needed null to decode whole messages. A mapping to archetypes instead passes a test of
   *     field names. The decoder may then leave out the fields that fail it, and gives bytes as a
   *     {@link Decoder#BLOB}.
   * @throws MillraceException if the definition is unusable
   */
  Decoder decoder(@Nullable Predicate<String> needed);
}

package dev.millrace.bag.decode;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A type of message, as its definition gives it. */
public interface MessageType {
  /** With dots, such as {@code sensor_msgs.msg.Imu}. */
  String name();

  /**
   * Makes a decoder.
   *
   * @param needed null for whole messages. Otherwise the result is for a mapping: it may lack the
   *     fields whose names this refuses, and it has bytes as a {@link Decoder#BLOB}
   * @throws MillraceException if the definition is unusable
   */
  Decoder decoder(@Nullable Predicate<String> needed);
}

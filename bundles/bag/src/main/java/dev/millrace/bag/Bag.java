package dev.millrace.bag;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.TimeRange;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A file or folder of serialised messages, such as a ROS bag or an MCAP file. An importer
 * implements this interface to say where the messages are, and {@link BagImport} decodes them.
 *
 * <p>One thread at a time calls these methods. The blocks that they return may be read on any
 * thread, several at once.
 */
@ConsumerType
public interface Bag extends AutoCloseable {
  /** Says which messages are wanted. Any thread may ask. */
  @FunctionalInterface
  interface Selection {
    /**
     * Returns the range of log times that is wanted of a topic, or null if the topic is not wanted.
     */
    @Nullable TimeRange of(Topic topic);

    /** Whether any message of these topics in this range is wanted. */
    default boolean wantsAny(Collection<Topic> topics, TimeRange times) {
      boolean any = false;
      for (Topic topic : topics) {
        TimeRange wanted = of(topic);
        any |= wanted != null && wanted.overlaps(times);
      }
      return any;
    }
  }

  /**
   * Reads the messages of one block. It may pass on unwanted messages too, since the importer
   * filters them again. It is called once, and throws {@link InputException} if the block is
   * damaged.
   */
  @FunctionalInterface
  interface Content {
    void read(Sink sink) throws IOException;
  }

  /**
   * Some consecutive messages, which may still be on disk.
   *
   * @param bytes an estimate of the memory that the messages take once they are read
   */
  record Block(long bytes, Content content) {}

  /** Receives messages. It keeps their arrays without copying, so a bag must not reuse an array. */
  @FunctionalInterface
  interface Sink {
    /**
     * Receives the message in {@code length} bytes of {@code data} from {@code at}. Both times are
     * in nanoseconds since 1970.
     *
     * @param position a number that rises through the file. It becomes part of the row's id, so it
     *     must not depend on which other messages are read.
     */
    void accept(
        Topic topic,
        long position,
        long logTime,
        long publishTime,
        byte[] data,
        int at,
        int length);
  }

  /** The earliest log time; null if there is no message. */
  @Nullable Long start();

  /** The next block that may have wanted messages; null at the end. */
  @Nullable Block next(Selection wanted) throws IOException;

  /**
   * Named groups of keys and values, which become the recording's properties. This is called after
   * the last block has been taken.
   */
  default Map<String, Map<String, String>> metadata() {
    return Map.of();
  }

  /**
   * The counts that the file states about itself, or null if it has none. This is called after the
   * last block has been taken.
   */
  default @Nullable Statistics statistics() {
    return null;
  }

  /**
   * The counts in an MCAP file's summary.
   *
   * @param start the earliest log time
   * @param end the latest log time
   * @param byChannel the number of messages by the id of their topic
   */
  record Statistics(
      long messages,
      long schemas,
      long channels,
      long attachments,
      long metadata,
      long chunks,
      long start,
      long end,
      Map<Integer, Long> byChannel) {}

  @Override
  default void close() throws IOException {}
}

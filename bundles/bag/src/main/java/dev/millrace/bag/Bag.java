package dev.millrace.bag;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.TimeRange;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** A container of serialised messages. For one thread, but its blocks are read on any. */
@ConsumerType
public interface Bag extends AutoCloseable {
  /** Says which messages are wanted. Any thread may ask. */
  @FunctionalInterface
  interface Selection {
    /** The log times that are wanted of a topic; null for none. */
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
   * Passes on a block's messages, wanted or not. It is called once, and throws {@link
   * InputException} if they are damaged.
   */
  @FunctionalInterface
  interface Content {
    void read(Sink sink) throws IOException;
  }

  /**
   * Some consecutive messages, which may still be on disk, and about the bytes that they take in
   * memory.
   */
  record Block(long bytes, Content content) {}

  /** Takes messages, and keeps their arrays. */
  @FunctionalInterface
  interface Sink {
    /**
     * The position grows through a file, and is the same for a message whichever others are read.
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

  /** Named groups of keys and values. This is asked at the end. */
  default Map<String, Map<String, String>> metadata() {
    return Map.of();
  }

  /** The container's own account of itself, if it has one. This is asked at the end. */
  default @Nullable Statistics statistics() {
    return null;
  }

  /**
   * What an MCAP file's summary counts. The map has the count of messages by the id of their topic.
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

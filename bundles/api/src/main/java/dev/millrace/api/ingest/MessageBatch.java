package dev.millrace.api.ingest;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Consecutive messages of one source, still in the form in which they arrived. Decoding is a
 * separate step, so that any worker thread can do it.
 */
@ConsumerType
public interface MessageBatch {
  /** Takes a batch's messages, in order. */
  @ProviderType
  interface Sink {
    void accept(Message message);

    /**
     * Whether this sink needs only the rows, and not the messages exactly as they were sent. A
     * batch may then join an entity's small chunks, and reorder the chunks of different entities.
     * No chunk is moved past a damaged message, or past a message that is not a chunk.
     */
    default boolean takesJoined() {
      return false;
    }

    /**
     * Takes one message that holds the rows of {@code messages} original messages. This is called
     * only if {@link #takesJoined} is true.
     */
    default void acceptJoined(Message rows, int messages) {
      accept(rows);
    }

    /** Called instead of {@link #accept} for a damaged message. */
    void refuse(InputException problem);

    /**
     * Returns a sink that gives messages to {@code action}, and throws at the first damaged one.
     */
    static Sink strict(Consumer<Message> action) {
      return DamagePolicy.STOP.sink(action);
    }
  }

  int messageCount();

  /** The approximate memory that the batch takes, before or after decoding. */
  long bytes();

  /**
   * The recording or blueprint of the first message, or null if finding that out would be costly.
   * This is only a hint for scheduling.
   */
  default @Nullable StoreId store() {
    return null;
  }

  /**
   * When the first message arrived, by {@link System#nanoTime}. The default is the time of this
   * call.
   */
  default long arrivalNanos() {
    return System.nanoTime();
  }

  /**
   * Decodes the messages and gives them to the sink, in order. This is called at most once, on any
   * thread, possibly while other batches of the same source are being decoded.
   */
  void decode(Sink sink);

  /**
   * Returns a batch that applies {@code change} to each message as it is decoded. A message for
   * which {@code change} returns null is left out.
   *
   * @param problems receives each damaged message at once, on the decoding thread
   */
  default MessageBatch map(
      Function<Message, @Nullable Message> change, Consumer<InputException> problems) {
    return new MappedBatch(this, change, problems);
  }

  /** Returns a batch of messages that need no decoding. */
  static MessageBatch of(List<? extends Message> messages) {
    return new DecodedBatch(List.copyOf(messages));
  }
}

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

/** Consecutive messages of one source, as they arrived: decoding them is left to any worker. */
@ConsumerType
public interface MessageBatch {
  /** Takes a batch's messages, in order. */
  @ProviderType
  interface Sink {
    void accept(Message message);

    /**
     * Whether it wants only the rows, and not the messages as they were sent. A batch may then join
     * an entity's small chunks, and let the chunks of different entities overtake each other.
     * Nothing overtakes a command or a damaged message.
     */
    default boolean takesJoined() {
      return false;
    }

    /** Takes the rows of so many messages. Only a sink that {@link #takesJoined} gets these. */
    default void acceptJoined(Message rows, int messages) {
      accept(rows);
    }

    /** Stands in the place of a message that is damaged. */
    void refuse(InputException problem);

    /** Passes messages on, and throws at a damaged one. */
    static Sink strict(Consumer<Message> action) {
      return DamagePolicy.STOP.sink(action);
    }
  }

  int messageCount();

  /** About the memory that it holds, before or after decoding. */
  long bytes();

  /** The store of the first message, if that is cheap to know. It only guides scheduling. */
  default @Nullable StoreId store() {
    return null;
  }

  /**
   * When its first message arrived, by {@link System#nanoTime}. By default that is whenever it is
   * asked.
   */
  default long arrivalNanos() {
    return System.nanoTime();
  }

  /** Called at most once, on any thread, and at the same time as on other batches. */
  void decode(Sink sink);

  /**
   * This batch, with each message changed as it is decoded, or left out where the change gives
   * null.
   *
   * @param problems told of each damaged message at once, on the thread that decodes
   */
  default MessageBatch map(
      Function<Message, @Nullable Message> change, Consumer<InputException> problems) {
    return new MappedBatch(this, change, problems);
  }

  /** Messages that need no decoding. */
  static MessageBatch of(List<? extends Message> messages) {
    return new DecodedBatch(List.copyOf(messages));
  }
}

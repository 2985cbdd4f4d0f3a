package dev.millrace.api.ingest;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** Divides an input into batches of messages. Only one thread may use a source. */
@ConsumerType
public interface MessageSource {
  /**
   * Waits for one message, and returns it together with any more that are available without
   * waiting, up to {@code maxMessages} in all.
   *
   * @return null at the end
   * @throws InputException if the input cannot be read any further
   */
  @Nullable MessageBatch next(int maxMessages);

  /**
   * Decodes all remaining messages on the calling thread.
   *
   * @throws InputException at the first damaged message
   */
  default void forEach(Consumer<Message> action) {
    drainTo(MessageBatch.Sink.strict(action));
  }

  /**
   * Decodes all remaining messages on the calling thread. Damaged messages go to {@link
   * MessageBatch.Sink#refuse}, and decoding continues unless the sink throws.
   */
  default void drainTo(MessageBatch.Sink sink) {
    for (MessageBatch batch = next(Integer.MAX_VALUE);
        batch != null;
        batch = next(Integer.MAX_VALUE)) {
      batch.decode(sink);
    }
  }
}

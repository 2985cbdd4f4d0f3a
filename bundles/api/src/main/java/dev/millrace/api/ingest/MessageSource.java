package dev.millrace.api.ingest;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** Cuts an input into batches. For one thread. */
@ConsumerType
public interface MessageSource {
  /**
   * Waits for one message, and returns it with as many more as are at hand.
   *
   * @return null at the end
   * @throws InputException if the input cannot be read any further
   */
  @Nullable MessageBatch next(int maxMessages);

  /**
   * Decodes all that is left on this thread.
   *
   * @throws InputException at the first damaged message
   */
  default void forEach(Consumer<Message> action) {
    drainTo(MessageBatch.Sink.strict(action));
  }

  /** Decodes all that is left on this thread, going on past damaged messages. */
  default void drainTo(MessageBatch.Sink sink) {
    for (MessageBatch batch = next(Integer.MAX_VALUE);
        batch != null;
        batch = next(Integer.MAX_VALUE)) {
      batch.decode(sink);
    }
  }
}

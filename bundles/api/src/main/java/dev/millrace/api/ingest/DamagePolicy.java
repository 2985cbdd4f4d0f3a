package dev.millrace.api.ingest;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a session does about a damaged message. It is immutable. */
public final class DamagePolicy {
  /** Store nothing after it, and fail. */
  public static final DamagePolicy STOP = new DamagePolicy(null);

  private final @Nullable Consumer<InputException> listener;

  private DamagePolicy(@Nullable Consumer<InputException> listener) {
    this.listener = listener;
  }

  /** Count it and go on. The listener hears of each in order, within the session's own calls. */
  public static DamagePolicy skip(Consumer<InputException> listener) {
    return new DamagePolicy(listener);
  }

  public boolean stops() {
    return listener == null;
  }

  /** Tells the listener, or throws the problem if the policy is to stop. */
  public void handle(InputException problem) {
    if (listener == null) {
      throw problem;
    }
    listener.accept(problem);
  }

  /** Passes messages on, and leaves the damaged ones to this policy. */
  public MessageBatch.Sink sink(Consumer<Message> action) {
    return new MessageBatch.Sink() {
      @Override
      public void accept(Message message) {
        action.accept(message);
      }

      @Override
      public void refuse(InputException problem) {
        handle(problem);
      }
    };
  }
}

package dev.millrace.api.ingest;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a damaged message stops the reading of an input, or is skipped. It is immutable.
 */
public final class DamagePolicy {
  /** Fails at the first damaged message, and stores nothing that comes after it. */
  public static final DamagePolicy STOP = new DamagePolicy(null);

  private final @Nullable Consumer<InputException> listener;

  private DamagePolicy(@Nullable Consumer<InputException> listener) {
    this.listener = listener;
  }

  /**
   * Returns a policy that counts each damaged message and carries on. In an {@link IngestSession},
   * the listener receives the problems in order, during calls to the session.
   */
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

  /**
   * Returns a sink that gives good messages to {@code action}, and damaged ones to {@link #handle}.
   */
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

package dev.millrace.sdk.delivery;

import dev.millrace.api.store.Message;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A destination for messages. One thread calls it, and is interrupted to make it give up. Any
 * exception other than {@link Lost} ends the sink for good.
 */
public interface Sink {
  /**
   * The connection was lost. All unconfirmed messages must be written again after the next {@link
   * #connect}.
   */
  final class Lost extends IOException {
    Lost(String reason) {
      super(reason);
    }
  }

  /**
   * What became of the messages since the last confirmation.
   *
   * @param durable whether they, and all before them, are synced to a disk
   */
  record Receipt(boolean durable, long refused, @Nullable String refusal) {}

  String name();

  /**
   * Makes sure that the sink can be written to. Called before each round of writes, and now and
   * then while there is nothing to write.
   */
  default void connect() throws IOException, InterruptedException {}

  void write(Message message) throws IOException, InterruptedException;

  /** Called when there is nothing more to write just now. */
  default void pause() throws IOException, InterruptedException {}

  /**
   * Waits until all written messages have arrived. With {@code sync}, also makes them durable if
   * the sink can.
   */
  Receipt confirm(boolean sync) throws IOException, InterruptedException;

  default void close() throws IOException {}
}

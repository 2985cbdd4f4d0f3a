package dev.millrace.sdk.delivery;

import dev.millrace.api.store.Message;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Where messages go. One thread calls it, and may be interrupted to make it give up. Any exception
 * but {@link Lost} ends it for good.
 */
public interface Sink {
  /** What was not confirmed must be written again, after the next {@link #connect}. */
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
   * Makes sure that it can be written to. It is called before each round of writes, and now and
   * then while there are none.
   */
  default void connect() throws IOException, InterruptedException {}

  void write(Message message) throws IOException, InterruptedException;

  /** Called when there is nothing more to write just now. */
  default void pause() throws IOException, InterruptedException {}

  /** Waits until all that was written has arrived, and if asked, is as safe as it can be. */
  Receipt confirm(boolean sync) throws IOException, InterruptedException;

  default void close() throws IOException {}
}

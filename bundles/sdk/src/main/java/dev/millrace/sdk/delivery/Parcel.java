package dev.millrace.sdk.delivery;

import dev.millrace.api.store.Message;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way to the sinks. The first sink that wants them makes the messages, so all get the
 * same chunk ids.
 */
public final class Parcel {
  final long rows;
  final long bytes;

  /** Whether it is kept when the oldest data is dropped. */
  final boolean lasting;

  @Nullable Object slot;

  /** Set by the outbox. */
  long number;

  private @Nullable Supplier<List<Message>> maker;
  private List<Message> messages = List.of();

  public Parcel(Supplier<List<Message>> maker, long rows, long bytes, boolean lasting) {
    this.maker = maker;
    this.rows = rows;
    this.bytes = bytes;
    this.lasting = lasting;
  }

  /** Says that it makes an earlier parcel with an equal slot needless. */
  public Parcel replacing(@Nullable Object place) {
    slot = place;
    return this;
  }

  public static Parcel of(Message command) {
    return new Parcel(() -> List.of(command), 0, 0, true);
  }

  synchronized List<Message> messages() {
    if (maker != null) {
      messages = maker.get();
      maker = null;
    }
    return messages;
  }
}

package dev.millrace.sdk.delivery;

import dev.millrace.api.store.Message;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A batch of rows on its way to the sinks. The first sink that needs the messages builds them, and
 * the others reuse them, so that all get the same chunk ids.
 */
public final class Parcel {
  final long rows;
  final long bytes;

  /** True for static data and store infos, which are kept when the oldest data is dropped. */
  final boolean lasting;

  @Nullable Object slot;

  /** The parcel's position in the order of logging, which the outbox sets. */
  long number;

  private @Nullable Supplier<List<Message>> maker;
  private List<Message> messages = List.of();

  public Parcel(Supplier<List<Message>> maker, long rows, long bytes, boolean lasting) {
    this.maker = maker;
    this.rows = rows;
    this.bytes = bytes;
    this.lasting = lasting;
  }

  /**
   * Sets the slot. A full backlog may discard an earlier parcel with an equal slot, since this one
   * replaces its values.
   */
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

package dev.millrace.sdk.delivery;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parcels that one sink has not confirmed. The outbox's lock guards it. */
final class SinkBacklog {
  private final Deque<Parcel> lasting = new ArrayDeque<>();
  private final Deque<Parcel> temporal = new ArrayDeque<>();
  private final Deque<Parcel> written = new ArrayDeque<>();

  private long unsweptBytes;

  long bytes;
  long confirmedRows;
  long droppedRows;

  /** When the backlog was last empty, or last had a parcel confirmed. */
  long progressNanos = System.nanoTime();

  void add(Parcel parcel) {
    progressNanos = bytes == 0 ? System.nanoTime() : progressNanos;
    (parcel.lasting ? lasting : temporal).add(parcel);
    bytes += parcel.bytes;
    unsweptBytes += parcel.slot == null ? 0 : parcel.bytes;
  }

  /**
   * The number of the first parcel that has not been written, or {@code Long.MAX_VALUE} if all
   * have.
   */
  long firstUnwritten() {
    return Math.min(
        lasting.isEmpty() ? Long.MAX_VALUE : lasting.element().number,
        temporal.isEmpty() ? Long.MAX_VALUE : temporal.element().number);
  }

  /** Returns the next parcel to write, or null if there is none. */
  @Nullable Parcel take() {
    Parcel parcel =
        (!lasting.isEmpty() && lasting.element().number == firstUnwritten() ? lasting : temporal)
            .poll();
    if (parcel != null) {
      written.add(parcel);
    }
    return parcel;
  }

  boolean hasWritten() {
    return !written.isEmpty();
  }

  void confirm() {
    for (Parcel parcel : written) {
      bytes -= parcel.bytes;
      confirmedRows += parcel.rows;
    }
    written.clear();
    progressNanos = System.nanoTime();
  }

  /** Puts the parcels that were written but not confirmed back in line, to be written again. */
  void rewind() {
    while (!written.isEmpty()) {
      Parcel parcel = written.removeLast();
      (parcel.lasting ? lasting : temporal).addFirst(parcel);
    }
  }

  /**
   * Drops the oldest temporal parcels until the backlog fits. If the static data alone is too
   * large, drops the newest static parcels too. At least one parcel of each kind stays, whatever
   * its size.
   */
  void shrinkTo(long maxBytes) {
    if (unsweptBytes > maxBytes / 16) {
      forgetReplaced();
    }
    while (bytes > maxBytes && temporal.size() > 1) {
      drop(temporal.remove());
    }
    long others =
        bytes <= maxBytes
            ? 0
            : (temporal.isEmpty() ? 0 : temporal.element().bytes) + writtenBytes();
    while (bytes - others > maxBytes && lasting.size() > 2) {
      drop(lasting.removeLast());
    }
  }

  /** Discards static values that newer ones replace. They do not count as dropped. */
  private void forgetReplaced() {
    Set<Object> filled = new HashSet<>();
    List<Parcel> oldestFirst = List.copyOf(lasting);
    lasting.clear();
    for (int i = oldestFirst.size() - 1; i >= 0; i--) {
      Parcel parcel = oldestFirst.get(i);
      if (parcel.slot == null || filled.add(parcel.slot)) {
        lasting.addFirst(parcel);
      } else {
        bytes -= parcel.bytes;
      }
    }
    unsweptBytes = 0;
  }

  private long writtenBytes() {
    return written.stream().mapToLong(parcel -> parcel.bytes).sum();
  }

  void dropAll() {
    rewind();
    lasting.forEach(this::drop);
    temporal.forEach(this::drop);
    lasting.clear();
    temporal.clear();
  }

  private void drop(Parcel parcel) {
    bytes -= parcel.bytes;
    droppedRows += parcel.rows;
  }
}

package dev.millrace.hub.net;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.log.Log;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the bytes in flight. Flow control cannot, since gRPC opens the window for as long as a
 * message is incomplete. Over the bound, the sockets that are in a large message are read one at a
 * time, in turn.
 */
final class LargeMessages {
  /** After so long without a byte, the turn passes on. */
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final long softLimit;
  private final long hardLimit;
  private final Log log;

  /** The first has the turn. */
  private final Map<Connection, Long> holders = new LinkedHashMap<>();

  private long total;
  private long progressNanos;

  LargeMessages(long softLimit, long hardLimit, Log log) {
    this.softLimit = softLimit;
    this.hardLimit = hardLimit;
    this.log = log;
  }

  synchronized void change(Connection connection, long bytes) {
    boolean wasOver = total > softLimit;
    total += bytes;
    long held = holders.merge(connection, bytes, Long::sum);
    if (connection.equals(first())) {
      progressNanos = System.nanoTime();
    }
    if (held == 0) {
      holders.remove(connection);
      connection.setPaused(false);
    } else if (bytes < 0) {
      toBack(connection);
    }
    if (wasOver || total > softLimit) {
      assignTurn();
    }
  }

  private @Nullable Connection first() {
    return holders.isEmpty() ? null : holders.keySet().iterator().next();
  }

  private void toBack(Connection connection) {
    holders.put(connection, requireNonNull(holders.remove(connection)));
  }

  private void assignTurn() {
    Connection first = first();
    holders
        .keySet()
        .forEach(holder -> holder.setPaused(total > softLimit && !holder.equals(first)));
  }

  /**
   * Passes over a client that has stopped inside a message. It is dropped if those like it hold too
   * much.
   */
  synchronized void tick(boolean pipelineMoves) {
    Connection first = first();
    if (first == null || total <= softLimit || holders.size() == 1 || !pipelineMoves) {
      progressNanos = System.nanoTime();
    } else if (System.nanoTime() - progressNanos > (total > hardLimit ? 10 : 1) * STALL_NANOS) {
      if (total > hardLimit) {
        log.warn(
            first.address
                + ": it has stopped inside a large message while others wait, and is disconnected");
        first.disconnect();
      } else {
        toBack(first);
        assignTurn();
      }
      progressNanos = System.nanoTime();
    }
  }
}

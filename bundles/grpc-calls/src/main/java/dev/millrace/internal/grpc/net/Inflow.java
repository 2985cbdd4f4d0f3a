package dev.millrace.internal.grpc.net;

import dev.millrace.chunk.error.Limits;
import dev.millrace.internal.hub.ClientLimits;
import io.netty.buffer.ByteBuf;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a client sends on one call. The network thread adds the raw bytes, and one
 * consumer at a time splits them into messages.
 *
 * <p>gRPC could do the splitting, but it ends the whole call at a message that is too large, opens
 * the window without bound inside a message, and discards what has arrived when the client dies.
 * Rerun's SDK never reconnects and never asks what was stored, so each of those would lose data.
 *
 * <pre>
 * | compressed: 1 byte | length: 4 bytes, big-endian | the message |
 * </pre>
 */
public final class Inflow implements AutoCloseable {
  /** A message, or the reason why it was skipped. */
  public sealed interface Arrival {}

  /** A message that has arrived in full. */
  @SuppressWarnings("ArrayRecordComponent") // it is handed on, and never compared
  public record Whole(byte[] bytes) implements Arrival {}

  /** A message that is skipped. The ones after it still arrive. */
  public record Refused(long size, String cause) implements Arrival {}

  private static final int PREFIX_BYTES = 5;

  /**
   * A message up to this size always fits in what is left of the window, so it can wait in the
   * queue until it is complete.
   */
  private static final int SMALL_BYTES = Window.BASE_BYTES / 4;

  /** Reopening the window for less would cost more than it gives. */
  private static final int MIN_CREDIT_BYTES = Window.BASE_BYTES / 8;

  private final Connection connection;
  private final Window window;
  private final ByteQueue queue;
  private final LargeMessages large;
  private final ClientLimits limits;
  private final Runnable wake;
  private volatile boolean sealed;
  private volatile long progressNanos = System.nanoTime();

  /** Used by the network's thread alone. */
  private boolean waking;

  // Used by the consumer alone.
  private final byte[] prefix = new byte[PREFIX_BYTES];
  private final List<LargeMessages.Claim> delivered = new ArrayList<>();
  private long length = -1;
  private byte @Nullable [] body;
  private int filled;
  private LargeMessages.@Nullable Claim claim;
  private long toSkip;
  private int uncredited;

  Inflow(
      Connection connection,
      Window window,
      ByteQueue queue,
      LargeMessages large,
      ClientLimits limits,
      Runnable wake) {
    this.connection = connection;
    this.window = window;
    this.queue = queue;
    this.large = large;
    this.limits = limits;
    this.wake = wake;
  }

  /**
   * Queues bytes from the network. The consumer is woken once for each read from the socket, after
   * all its frames have been added.
   */
  void add(ByteBuf bytes) {
    if (sealed) {
      return;
    }
    queue.add(bytes);
    if (!waking) {
      waking = true;
      connection.execute(
          () -> {
            waking = false;
            progressNanos = System.nanoTime();
            wake();
          });
    }
  }

  void wake() {
    wake.run();
  }

  /**
   * Whether the sender has sent nothing for this long, although its window was open. Any thread may
   * ask.
   */
  public boolean isSilent(long nanos) {
    return queue.size() == 0 && System.nanoTime() - progressNanos > nanos;
  }

  /** Takes no more bytes. What has arrived can still be polled. Any thread may call it. */
  public void seal() {
    sealed = true;
  }

  /** Whether it is sealed, and {@link #poll} has given all that there was. */
  public boolean isDrained() {
    return sealed && queue.size() == 0 && length < 0;
  }

  /**
   * The next message; null if none is complete yet. The consumer is woken when that may have
   * changed.
   */
  public @Nullable Arrival poll() {
    Arrival next = next();
    if (next == null) {
      credit();
    }
    return next;
  }

  private @Nullable Arrival next() {
    // Read first, so that the queue is known to be final if this is true.
    boolean last = sealed;
    if (toSkip > 0) {
      toSkip -= take(null, 0, toSkip);
    }
    if (toSkip > 0) {
      return null;
    }
    if (length < 0) {
      if (queue.size() < PREFIX_BYTES) {
        return last && queue.size() > 0
            ? new Refused(take(null, 0, PREFIX_BYTES), "the stream ended inside it")
            : null;
      }
      take(prefix, 0, PREFIX_BYTES);
      length = Integer.toUnsignedLong(ByteBuffer.wrap(prefix).getInt(1));
    }
    long arrived = filled + (long) queue.size();
    if (length > limits.memory().message()) {
      return refuse(limits.tooLarge("its size", length));
    } else if (arrived < length && last) {
      return refuse("the stream ended after " + arrived + " of its " + length + " bytes");
    } else if (arrived < length && claim != null && claim.isRevoked()) {
      return refuse(
          "its sender was silent inside it for "
              + LargeMessages.SILENT_SECONDS
              + " s, while others waited for the memory that it held");
    }
    return body != null || arrived >= length || mayBegin() ? fill() : null;
  }

  private boolean mayBegin() {
    if (claim == null && length > SMALL_BYTES) {
      claim = large.claim(length, this);
    }
    return claim != null && claim.isGranted();
  }

  private @Nullable Arrival fill() {
    byte[] bytes;
    try {
      bytes = body != null ? body : new byte[(int) length];
    } catch (OutOfMemoryError e) {
      return refuse("the hub has no memory for it");
    }
    filled += take(bytes, filled, length - filled);
    if (filled < length) {
      body = bytes;
      progressNanos = System.nanoTime();
      return null;
    }
    if (claim != null && claim.isGranted()) {
      claim.arrived();
      delivered.add(claim);
      claim = null;
    }
    reset();
    return prefix[0] == 0 ? new Whole(bytes) : unzip(bytes);
  }

  /** gRPC refuses a call that names any compression but gzip. */
  private Arrival unzip(byte[] packed) {
    try (InputStream plain = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      byte[] bytes = plain.readNBytes(limits.memory().message());
      long more = plain.skip(Limits.MESSAGE_BYTES);
      return more == 0
          ? new Whole(bytes)
          : new Refused(packed.length, limits.tooLarge("its size unpacked", bytes.length + more));
    } catch (IOException e) {
      return new Refused(packed.length, "it is marked as compressed, and is no valid gzip");
    }
  }

  private Refused refuse(String cause) {
    Refused refused = new Refused(length, cause);
    toSkip = length - filled;
    reset();
    return refused;
  }

  private void reset() {
    if (claim != null) {
      claim.release();
    }
    claim = null;
    body = null;
    filled = 0;
    length = -1;
  }

  private int take(byte @Nullable [] target, int at, long most) {
    int count = queue.take(target, at, most);
    uncredited += count;
    return count;
  }

  /** Reopens the client's window by the number of bytes that have been polled. */
  public void credit() {
    if (uncredited >= MIN_CREDIT_BYTES) {
      connection.reopen(window, uncredited);
      uncredited = 0;
    }
  }

  /**
   * Releases the memory claims of the messages polled so far. Call it once they have been passed
   * on.
   */
  public void release() {
    delivered.forEach(LargeMessages.Claim::release);
    delivered.clear();
  }

  @Override
  public void close() {
    seal();
    queue.close();
    reset();
    release();
    connection.execute(window::close);
  }
}

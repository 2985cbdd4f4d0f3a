package dev.millrace.internal.grpc.net;

import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2LocalFlowController;
import io.netty.handler.codec.http2.Http2Stream;

/**
 * One sender's HTTP/2 window: the bytes that it may send before the hub has taken them. This is the
 * only thing that holds a sender back. Its socket is always read, so the hub notices at once when
 * it is gone.
 *
 * <p>A window starts at HTTP/2's default of 64 KiB. A busy sender's grows towards 1 MiB, which a
 * long network path needs, out of a pool that all share. Only the connection's thread uses it.
 */
final class Window {
  static final int BASE_BYTES = Http2CodecUtil.DEFAULT_WINDOW_SIZE;
  private static final int MAX_EXTRA_BYTES = (1 << 20) - BASE_BYTES;

  /** The bytes that all windows together may have beyond their base. Any thread may use it. */
  static final class Pool {
    private final long capacity;
    private long used;
    private int senders;

    Pool(long capacity) {
      this.capacity = capacity;
    }

    private synchronized void join(int more) {
      senders += more;
    }

    private synchronized int fairShare() {
      return (int) Math.min(MAX_EXTRA_BYTES, capacity / senders);
    }

    /**
     * Takes as many of the bytes as the pool has left, and returns that number. A negative number
     * gives bytes back.
     */
    private synchronized int take(int bytes) {
      int taken = (int) Math.min(bytes, capacity - used);
      used += taken;
      return taken;
    }
  }

  private final Http2LocalFlowController controller;
  private final Http2Stream stream;
  private final Pool pool;
  private boolean joined;
  private boolean closed;
  private int borrowed;

  Window(Http2LocalFlowController controller, Http2Stream stream, Pool pool) {
    this.controller = controller;
    this.stream = stream;
    this.pool = pool;
  }

  /**
   * Reopens the window by the bytes that the hub has consumed, and resizes it to the sender's share
   * of the pool. The caller flushes the socket.
   */
  void reopen(int bytes) throws Http2Exception {
    if (closed || !stream.state().remoteSideOpen()) {
      return;
    }
    if (!joined) {
      joined = true;
      pool.join(1);
    }
    int share = pool.fairShare();
    borrowed += pool.take(Math.max(0, share - borrowed));
    int extra = Math.min(share, borrowed);
    controller.incrementWindowSize(
        stream, BASE_BYTES + extra - controller.initialWindowSize(stream));
    controller.consumeBytes(stream, bytes);
    // A window that was granted cannot be taken back, so a smaller share frees bytes only as they
    // are used.
    int granted = controller.windowSize(stream) + controller.unconsumedBytes(stream) - BASE_BYTES;
    borrowed += pool.take(Math.min(0, Math.max(extra, granted) - borrowed));
  }

  void close() {
    if (joined && !closed) {
      pool.take(-borrowed);
      pool.join(-1);
    }
    closed = true;
  }
}

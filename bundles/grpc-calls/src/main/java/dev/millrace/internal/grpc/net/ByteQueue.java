package dev.millrace.internal.grpc.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A queue of bytes that have arrived and have not been consumed yet. They are kept in pooled pages
 * outside the heap, so an empty queue holds no memory, and a thousand full ones take no heap from
 * the store. One thread may add while another takes.
 */
final class ByteQueue {
  private static final int PAGE_BYTES = 16 << 10;

  private final ByteBufAllocator allocator;
  private final Deque<ByteBuf> pages = new ArrayDeque<>();
  private volatile int size;
  private boolean closed;

  ByteQueue(ByteBufAllocator allocator) {
    this.allocator = allocator;
  }

  int size() {
    return size;
  }

  /** Copies the bytes, because keeping a slice would keep the socket's whole read buffer alive. */
  synchronized void add(ByteBuf bytes) {
    while (!closed && bytes.isReadable()) {
      if (pages.isEmpty() || !pages.getLast().isWritable()) {
        pages.add(allocator.directBuffer(PAGE_BYTES, PAGE_BYTES));
      }
      int count = Math.min(bytes.readableBytes(), pages.getLast().writableBytes());
      pages.getLast().writeBytes(bytes, count);
      size += count;
    }
  }

  /**
   * Removes up to {@code most} bytes, and returns how many. If the target is null, they are
   * discarded.
   */
  synchronized int take(byte @Nullable [] target, int at, long most) {
    int total = (int) Math.min(most, size);
    for (int done = 0; done < total; ) {
      ByteBuf page = pages.element();
      int count = Math.min(total - done, page.readableBytes());
      if (target == null) {
        page.skipBytes(count);
      } else {
        page.readBytes(target, at + done, count);
      }
      done += count;
      if (!page.isReadable()) {
        pages.remove().release();
      }
    }
    size -= total;
    return total;
  }

  /** Frees the pages, and discards whatever is added later. */
  synchronized void close() {
    closed = true;
    take(null, 0, size);
  }
}

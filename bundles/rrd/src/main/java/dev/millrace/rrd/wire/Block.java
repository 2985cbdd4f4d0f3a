package dev.millrace.rrd.wire;

import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A buffer of input that several batches may point into. It counts its users, and returns to its
 * pool when the last has released it.
 */
public final class Block {
  private static final int MAX_POOLED_BYTES = 16 << 20;

  public final byte[] bytes;
  private final Queue<Block> pool;
  private final AtomicInteger users = new AtomicInteger(1);

  private Block(int size, Queue<Block> pool) {
    this.bytes = new byte[size];
    this.pool = pool;
  }

  /** A block of at least this size, with one user. */
  static Block take(int size, Queue<Block> pool) {
    Block block = pool.poll();
    if (block == null || block.bytes.length < size) {
      return new Block(size, pool);
    }
    block.retain();
    return block;
  }

  public void retain() {
    users.incrementAndGet();
  }

  public void release() {
    if (users.decrementAndGet() == 0 && bytes.length <= MAX_POOLED_BYTES) {
      pool.add(this);
    }
  }
}

package dev.millrace.internal.ingest;

import dev.millrace.chunk.error.Limits;

/**
 * A hub's memory limit, and how it is divided.
 *
 * <p>Collection means removing the oldest rows from memory to stay within the limit. History is the
 * rows that it may remove. Static data and each component's last value are not history, and
 * normally stay. A reading is one consistent view of a recording, such as a query uses.
 *
 * @param limit the bytes for the store, the queues and the data that snapshots keep alive
 */
public record MemoryBudget(long limit) {
  private static final int MESSAGES_PER_LIMIT = 8;

  /**
   * The memory that a process needs on top of 1.5 times its limit, for Java's own code and data,
   * threads and network buffers.
   */
  public static final long PROCESS_BYTES = 250_000_000;

  /** The most memory that a process with this limit takes. */
  public static long processBytes(long limit) {
    return limit / 2 * 3 + PROCESS_BYTES;
  }

  /**
   * The largest limit whose process fits in a machine or container of this size. It may be
   * negative.
   */
  public static long largestOn(long machineBytes) {
    return (machineBytes - PROCESS_BYTES) / 3 * 2;
  }

  /**
   * The default limit: a quarter of the machine's memory, or less if the process would not fit
   * otherwise.
   */
  public static long defaultOn(long machineBytes) {
    return Math.min(machineBytes / 4, largestOn(machineBytes));
  }

  /** The share of all queues together: those of the network, the pipeline and the journal. */
  public long queues() {
    return Math.min(limit / 4, 128L << 20);
  }

  /** The store's hard limit. Above it, sources wait until collection has freed memory. */
  public long store() {
    return limit - queues();
  }

  /** The size that collection keeps the store under, so that sources rarely have to wait. */
  public long target() {
    return store() - store() / 16;
  }

  /**
   * The share of history. It is fixed, so that history does not shrink as static data and last
   * values grow.
   */
  public long history() {
    return target() / 3 * 2;
  }

  /** The share of static data and last values. They may also use what history leaves unused. */
  public long lasting() {
    return target() - history();
  }

  /** The most that old snapshots may keep alive. It comes out of history's share. */
  public long pinned() {
    return limit / 4;
  }

  /** The share of all readings and their cache. What they use comes out of history's share. */
  public long readings() {
    return limit / 8;
  }

  /**
   * The most that one reading may hold. Only one reading at a time may go beyond {@link #readings}.
   */
  public long oneReading() {
    return limit / 8 * 3;
  }

  /**
   * The largest chunk that a reading loads. A journal may have larger ones, if it was written under
   * a higher limit.
   */
  public long readableChunk() {
    return limit / 4;
  }

  /** The most that kept tables may take. What they use comes out of history's share. */
  public long tables() {
    return limit / 8;
  }

  /**
   * The most that subscribers' state is counted as. A subscriber whose own state is larger is
   * stopped.
   */
  public long subscribers() {
    return limit / 2;
  }

  /**
   * The largest message that the hub takes, after decompression. It is a small share, because a
   * message is copied a few times on its way.
   */
  public int message() {
    return (int) Math.min(limit / MESSAGES_PER_LIMIT, Limits.MESSAGE_BYTES);
  }

  /** The smallest limit whose {@link #message} is this large. */
  public static long limitForMessage(long bytes) {
    return bytes * MESSAGES_PER_LIMIT;
  }
}

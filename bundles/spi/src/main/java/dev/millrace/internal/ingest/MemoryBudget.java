package dev.millrace.internal.ingest;

import dev.millrace.chunk.error.Limits;

/**
 * A memory limit, and the shares of it.
 *
 * @param limit for the store, the queues and what snapshots pin, in bytes
 */
public record MemoryBudget(long limit) {
  private static final int MESSAGES_PER_LIMIT = 8;

  /**
   * What a process takes beside 1.5 times its limit: Java's own code and data, threads and network
   * buffers.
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

  /** A quarter of the machine, or less where the process would not fit otherwise. */
  public static long defaultOn(long machineBytes) {
    return Math.min(machineBytes / 4, largestOn(machineBytes));
  }

  /** For all queues: of the network, the pipeline and the journal. */
  public long queues() {
    return Math.min(limit / 4, 128L << 20);
  }

  /** Above this, sources wait for collection. */
  public long store() {
    return limit - queues();
  }

  /** Collection keeps the store under this, so that sources rarely wait. */
  public long target() {
    return store() - store() / 16;
  }

  /** For the rows of recent commits. It is fixed, so that it does not shrink as the rest grows. */
  public long history() {
    return target() / 3 * 2;
  }

  /** For static data and last values, which may also take what history leaves unused. */
  public long lasting() {
    return target() - history();
  }

  /** The most that old snapshots may keep alive. It is taken from history. */
  public long pinned() {
    return limit / 4;
  }

  /** What readings and their cache share. What they use is taken from history. */
  public long readings() {
    return limit / 8;
  }

  /**
   * The most that one reading may hold. Only one at a time may take the readings past their share.
   */
  public long oneReading() {
    return limit / 8 * 3;
  }

  /**
   * The largest chunk that a reading loads. One that a hub with a higher limit stored may be
   * larger.
   */
  public long readableChunk() {
    return limit / 4;
  }

  /** The most that kept tables may take. What they use is taken from history. */
  public long tables() {
    return limit / 8;
  }

  /** The most that subscribers' state counts for. One whose own is larger is cut off. */
  public long subscribers() {
    return limit / 2;
  }

  /** One message, unpacked. It is copied a few times on its way. */
  public int message() {
    return (int) Math.min(limit / MESSAGES_PER_LIMIT, Limits.MESSAGE_BYTES);
  }

  /** The smallest limit whose {@link #message} is this large. */
  public static long limitForMessage(long bytes) {
    return bytes * MESSAGES_PER_LIMIT;
  }
}

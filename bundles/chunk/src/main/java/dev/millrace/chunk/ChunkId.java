package dev.millrace.chunk;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Identifies a chunk. Rerun ignores a chunk whose id it has already seen, so a chunk with different
 * rows needs a different id.
 */
public record ChunkId(long nanos, long counter) {
  /**
   * Returns a new id. Chunk ids need no order, so the counter is random, and threads do not contend
   * for a shared one.
   */
  public static ChunkId next() {
    return new ChunkId(Tuids.nanos(), ThreadLocalRandom.current().nextLong() >>> 1);
  }

  @Override
  public String toString() {
    return Tuids.text("chunk_", nanos, counter);
  }
}

package dev.millrace.chunk;

import java.util.concurrent.ThreadLocalRandom;

/** Names a chunk. Rerun ignores a chunk whose id it has seen, so other rows need another id. */
public record ChunkId(long nanos, long counter) {
  /** Chunk ids need no order, so the workers that make one per commit need not share a counter. */
  public static ChunkId next() {
    return new ChunkId(Tuids.nanos(), ThreadLocalRandom.current().nextLong() >>> 1);
  }

  @Override
  public String toString() {
    return Tuids.text("chunk_", nanos, counter);
  }
}

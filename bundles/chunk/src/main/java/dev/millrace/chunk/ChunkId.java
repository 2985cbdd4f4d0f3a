package dev.millrace.chunk;

/** Names a chunk. Rerun ignores a chunk whose id it has seen, so other rows need another id. */
public record ChunkId(long nanos, long counter) {
  public static ChunkId next() {
    return new ChunkId(Tuids.nanos(), Tuids.counter());
  }

  @Override
  public String toString() {
    return Tuids.text("chunk_", nanos, counter);
  }
}

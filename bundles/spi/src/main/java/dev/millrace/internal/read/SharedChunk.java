package dev.millrace.internal.read;

/** A chunk handle whose loaded chunk is worth caching for other readings. */
public interface SharedChunk {
  /**
   * A key that is equal for all handles of the chunk. It outlives the reading in the cache, so it
   * must not refer to any object of the reading.
   */
  Object cacheKey();
}

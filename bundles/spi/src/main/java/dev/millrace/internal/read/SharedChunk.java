package dev.millrace.internal.read;

/** A handle whose chunk other readings may want too. */
public interface SharedChunk {
  /**
   * Equal for all handles of the chunk. The cache keeps it, so it must refer to nothing of a
   * reading.
   */
  Object cacheKey();
}

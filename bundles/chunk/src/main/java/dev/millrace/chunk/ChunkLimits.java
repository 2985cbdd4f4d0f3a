package dev.millrace.chunk;

/**
 * How large the chunks that a {@link Rebatcher} makes may grow. A single row is never split,
 * whatever its size.
 *
 * @param maxRowsIfUnsorted the row limit of a chunk in which any timeline is out of order
 */
public record ChunkLimits(int maxRows, int maxRowsIfUnsorted, long maxBytes) {
  /** The limits of Rerun's own store. */
  public static final ChunkLimits DEFAULT = new ChunkLimits(4096, 1024, 384 * 1024);

  public ChunkLimits {
    if (maxRows < 1 || maxRowsIfUnsorted < 1 || maxBytes < 1) {
      throw new IllegalArgumentException("chunk limits must be at least 1");
    }
  }
}

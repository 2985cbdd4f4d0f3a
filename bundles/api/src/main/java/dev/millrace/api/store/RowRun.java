package dev.millrace.api.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import org.osgi.annotation.versioning.ProviderType;

/** Walks rows in order of time, and then of row id. For one thread. */
@ProviderType
public interface RowRun {
  /** The columns of its rows, as in {@link ChunkHandle#schema}. */
  ChunkSchema schema();

  /** No row comes before this time. Asking loads nothing. */
  long earliest();

  /** Moves to the next row, or the first; false if there is none. */
  boolean next();

  /**
   * Moves on over the next rows of the same chunk, for as long as their times rise and stay before
   * a limit. It may stop sooner.
   *
   * @return how many rows it has moved, at most {@code most}
   */
  default int skipRising(int most, long before) {
    return 0;
  }

  Chunk chunk();

  int row();

  long time();
}

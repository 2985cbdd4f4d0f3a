package dev.millrace.api.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import org.osgi.annotation.versioning.ProviderType;

/** A cursor over rows in order of time, and then of row id. Only one thread may use it. */
@ProviderType
public interface RowRun {
  /** The columns of its rows, as in {@link ChunkHandle#schema}. */
  ChunkSchema schema();

  /** A lower bound on the times of the rows. This loads no chunk. */
  long earliest();

  /** Moves to the next row, or the first; false if there is none. */
  boolean next();

  /**
   * Skips ahead over following rows of the current chunk, while their times strictly rise and stay
   * below {@code before}. This is a shortcut for scans, and may stop sooner or not move at all.
   *
   * @return the number of rows moved, which is at most {@code most}
   */
  default int skipRising(int most, long before) {
    return 0;
  }

  /** The chunk that holds the current row. */
  Chunk chunk();

  /** The position of the current row in {@link #chunk}. */
  int row();

  /** The time of the current row. */
  long time();
}

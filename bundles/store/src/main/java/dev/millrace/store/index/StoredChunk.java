package dev.millrace.store.index;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Footprint;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A chunk in the store, with the number of the commit that brought each row. */
public final class StoredChunk implements ChunkHandle {
  /** Row numbers fit in a char, here and in the indexes. */
  static final int ROW_BITS = 16;

  private final Chunk chunk;

  /**
   * One per run of rows with one commit, as {@link #run} packs it. More may follow in the array.
   */
  private final long[] runs;

  private final int runCount;
  private final long lastCommit;

  public StoredChunk(Chunk chunk, long[] runs, int runCount, long lastCommit) {
    assert chunk.rowCount() < 1 << ROW_BITS;
    this.chunk = chunk;
    this.runs = runs;
    this.runCount = runCount;
    this.lastCommit = lastCommit;
  }

  public static StoredChunk of(Chunk chunk, long commit) {
    return new StoredChunk(chunk, new long[] {run(commit, 0)}, 1, commit);
  }

  public static long run(long commit, int firstRow) {
    return commit << ROW_BITS | firstRow;
  }

  /** While the chunk is open, its rows may be out of row-id order. */
  public Chunk chunk() {
    return chunk;
  }

  public long lastCommit() {
    return lastCommit;
  }

  private long[] commitsByRow() {
    long[] commits = new long[chunk.rowCount()];
    for (int i = 0; i < runCount; i++) {
      int end = i + 1 < runCount ? (char) runs[i + 1] : commits.length;
      Arrays.fill(commits, (char) runs[i], end, runs[i] >>> ROW_BITS);
    }
    return commits;
  }

  /** A copy in row-id order, whose rows keep their commits. */
  public StoredChunk sorted() {
    int[] order = Chunks.rowIdOrder(chunk);
    long[] commits = commitsByRow();
    long[] sortedRuns = new long[order.length];
    int count = 0;
    for (int row = 0; row < order.length; row++) {
      if (row == 0 || commits[order[row]] != commits[order[row - 1]]) {
        sortedRuns[count++] = run(commits[order[row]], row);
      }
    }
    return new StoredChunk(
        Chunks.gather(chunk, order), Arrays.copyOf(sortedRuns, count), count, lastCommit);
  }

  /** The rows of the commits above {@code after} and up to {@code upTo}; null if there are none. */
  public @Nullable Chunk committed(long after, long upTo) {
    if (lastCommit <= after) {
      return null;
    }
    long[] commits = commitsByRow();
    int[] rows =
        Arrays.stream(Chunks.rowIdOrder(chunk))
            .filter(row -> commits[row] > after && commits[row] <= upTo)
            .toArray();
    return rows.length == 0
        ? null
        : rows.length == commits.length ? load() : Chunks.gather(chunk, rows);
  }

  public long heapBytes() {
    return Footprint.object(2, 12) + Footprint.array(8L * runs.length) + chunk.heapBytes();
  }

  @Override
  public ChunkSchema schema() {
    return chunk.schema();
  }

  @Override
  public int rowCount() {
    return chunk.rowCount();
  }

  @Override
  public @Nullable TimeRange range(String timeline) {
    TimeColumn times = chunk.times(timeline);
    return times == null ? null : times.range();
  }

  @Override
  public Chunk load() {
    return Chunks.sortedByRowId(chunk);
  }
}

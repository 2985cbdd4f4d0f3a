package dev.millrace.store.index;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Footprint;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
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

  public static long commitOf(long run) {
    return run >>> ROW_BITS;
  }

  private int runEnd(int run) {
    return run + 1 < runCount ? (char) runs[run + 1] : chunk.rowCount();
  }

  /** The least of its commits above the given one; the greatest long if there is none. */
  public long firstCommitAfter(long commit) {
    long first = Long.MAX_VALUE;
    for (int i = 0; i < runCount; i++) {
      first = commitOf(runs[i]) > commit ? Math.min(first, commitOf(runs[i])) : first;
    }
    return first;
  }

  /** The rows of the commits above {@code after} and up to {@code upTo}. */
  public BitSet rows(long after, long upTo) {
    BitSet rows = new BitSet();
    for (int i = 0; i < runCount; i++) {
      if (commitOf(runs[i]) > after && commitOf(runs[i]) <= upTo) {
        rows.set((char) runs[i], runEnd(i));
      }
    }
    return rows;
  }

  /**
   * Returns the rows of the commits above {@code after} and up to {@code upTo}, in row-id order;
   * null if there are none.
   */
  public @Nullable Chunk committed(long after, long upTo) {
    BitSet rows = lastCommit <= after ? new BitSet() : rows(after, upTo);
    return rows.isEmpty() ? null : Chunks.sortedByRowId(Chunks.filter(chunk, rows));
  }

  /** A copy in row-id order, whose rows keep their commits. */
  public StoredChunk sorted() {
    return gather(Chunks.rowIdOrder(chunk));
  }

  /**
   * Returns a chunk without the given rows, or null if none is left. The remaining rows keep their
   * commits.
   */
  public @Nullable StoredChunk without(BitSet rows) {
    if (rows.isEmpty() || rows.cardinality() == chunk.rowCount()) {
      return rows.isEmpty() ? this : null;
    }
    return gather(IntStream.range(0, chunk.rowCount()).filter(row -> !rows.get(row)).toArray());
  }

  private StoredChunk gather(int[] order) {
    long[] commits = new long[chunk.rowCount()];
    for (int i = 0; i < runCount; i++) {
      Arrays.fill(commits, (char) runs[i], runEnd(i), commitOf(runs[i]));
    }
    long[] gathered = new long[order.length];
    int count = 0;
    long last = 0;
    for (int row = 0; row < order.length; row++) {
      if (row == 0 || commits[order[row]] != commits[order[row - 1]]) {
        gathered[count++] = run(commits[order[row]], row);
        last = Math.max(last, commits[order[row]]);
      }
    }
    return new StoredChunk(
        Chunks.gather(chunk, order), Arrays.copyOf(gathered, count), count, last);
  }

  public long heapBytes() {
    return Footprint.object(2, 12) + Footprint.array(8L * runs.length) + chunk.heapBytes();
  }

  @Override
  public ChunkSchema schema() {
    return chunk.schema();
  }

  @Override
  public long bytes() {
    return chunk().bytes();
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

  @Override
  public RowIdRange rowIds() {
    return RowIdRange.of(chunk);
  }
}

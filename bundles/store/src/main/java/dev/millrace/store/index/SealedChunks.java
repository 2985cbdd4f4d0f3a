package dev.millrace.store.index;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.RowRun;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Footprint;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The finished chunks of a track, in order of commit, with an index on each timeline and on row
 * ids.
 *
 * <p>An index is a few sorted runs, which between them hold each row once. A chunk that follows a
 * run extends it, so data that comes in order makes one run and costs nothing per row. Any other
 * chunk starts a run, and runs of similar size are merged, as in a log-structured merge tree. A
 * lookup thus searches a few runs per million rows, however the data arrived. Only the index is
 * merged: merging the chunks themselves would copy images to order their times, and mix up their
 * ages.
 */
public final class SealedChunks {
  public static final SealedChunks NONE =
      new SealedChunks(AppendList.empty(), new SortedRun[0][], 0);

  private static final SortedRun[] NO_RUNS = {};

  /**
   * Limits the size of merged runs. Removing a chunk from memory rewrites the runs that mix it with
   * other chunks, and has to be quick.
   */
  private static final int MAX_MERGED_ROWS = 1 << 20;

  private final AppendList<StoredChunk> chunks;

  /** The runs of the row ids, and then those of each timeline. Empty while there are no chunks. */
  private final SortedRun[][] indexes;

  private final long chunkBytes;
  private final long heapBytes;

  private SealedChunks(AppendList<StoredChunk> chunks, SortedRun[][] indexes, long chunkBytes) {
    this.chunks = chunks;
    this.indexes = indexes;
    this.chunkBytes = chunkBytes;
    long bytes =
        Footprint.object(2, 16) + Footprint.references(indexes.length) + chunks.heapBytes();
    for (SortedRun[] runs : indexes) {
      bytes += Footprint.references(runs.length);
      for (SortedRun run : runs) {
        bytes += run.heapBytes();
      }
    }
    this.heapBytes = indexes.length == 0 ? 0 : bytes + chunkBytes;
  }

  /** The chunk must be sorted by row id, and repeat no id that is here. */
  public SealedChunks plus(StoredChunk added) {
    AppendList<StoredChunk> all = chunks.plus(added);
    SortedRun[][] extended = new SortedRun[1 + added.schema().timelineCount()][];
    for (int axis = RunSlice.ROW_IDS; axis < extended.length - 1; axis++) {
      extended[axis + 1] =
          extend(all, runs(axis), new RunSlice(added.chunk(), chunks.size(), axis));
    }
    return new SealedChunks(all, extended, chunkBytes + added.heapBytes());
  }

  private static SortedRun[] extend(
      AppendList<StoredChunk> chunks, SortedRun[] old, RunSlice slice) {
    int at = 0;
    while (at < old.length && !old[at].last().endsBefore(chunks, slice, 0)) {
      at++;
    }
    int count = Math.max(old.length, at + 1);
    SortedRun[] runs = Arrays.copyOf(old, count);
    runs[at] = (at < old.length ? old[at] : SortedRun.EMPTY).plus(slice);
    for (;
        count > 1
            && runs[count - 2].rows() < 2 * runs[count - 1].rows()
            && runs[count - 2].rows() + runs[count - 1].rows() <= MAX_MERGED_ROWS;
        count--) {
      runs[count - 2] = RunMerger.merge(chunks, runs[count - 2], runs[count - 1]);
    }
    return Arrays.copyOf(runs, count);
  }

  public SealedChunks withoutOldest(int count) {
    int from = chunks.first() + count;
    if (count == 0 || from == chunks.size()) {
      return count == 0 ? this : NONE;
    }
    long bytes = chunkBytes;
    for (int i = chunks.first(); i < from; i++) {
      bytes -= chunks.get(i).heapBytes();
    }
    SortedRun[][] rest = new SortedRun[indexes.length][];
    Arrays.setAll(
        rest,
        axis ->
            Stream.of(indexes[axis])
                .map(run -> run.from(from))
                .filter(run -> run.rows() > 0)
                .toArray(SortedRun[]::new));
    return new SealedChunks(chunks.withoutFirst(count), rest, bytes);
  }

  private SortedRun[] runs(int axis) {
    return indexes.length == 0 ? NO_RUNS : indexes[axis + 1];
  }

  public AppendList<StoredChunk> chunks() {
    return chunks;
  }

  public long heapBytes() {
    return heapBytes;
  }

  /** The last non-null cell of a column at or before a time, both given by schema position. */
  public @Nullable CellRef latest(int column, int timeline, long time) {
    CellRef best = null;
    long bestTime = 0;
    for (SortedRun run : runs(timeline)) {
      CellRef found = run.latest(chunks, column, time);
      if (found != null) {
        long at = found.chunk().times(timeline).at(found.row());
        if (best == null
            || at > bestTime
            || (at == bestTime
                && found.chunk().compareRowIds(found.row(), best.chunk(), best.row()) > 0)) {
          best = found;
          bestTime = at;
        }
      }
    }
    return best;
  }

  /**
   * The stored row that has the id of {@code probe}'s row. The reference's component means nothing.
   */
  public @Nullable CellRef find(Chunk probe, int row) {
    for (SortedRun run : runs(RunSlice.ROW_IDS)) {
      CellRef found = run.find(chunks, probe, row);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** Adds the runs that have rows within a range. */
  public void addRuns(int timeline, TimeRange range, List<RowRun> target) {
    for (SortedRun run : runs(timeline)) {
      RunCursor cursor = new RunCursor(chunks, run, range.min());
      if (!cursor.isDone() && cursor.key <= range.max()) {
        target.add(new IndexRun(cursor, range.max()));
      }
    }
  }
}

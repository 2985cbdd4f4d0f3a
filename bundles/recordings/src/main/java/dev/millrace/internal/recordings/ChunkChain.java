package dev.millrace.internal.recordings;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.RowRun;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Walks the rows of chunks that follow one another in time, with one of them loaded. If the reading
 * has so many runs that their chunks would not fit in its memory, it keeps only a window of the
 * chunk's rows, and loads the chunk again for the next window. For one thread.
 */
final class ChunkChain implements RowRun {

  private final Account account;
  private final String timeline;
  private final TimeRange range;
  private final ChunkSchema schema;
  private final ChunkQueue ahead;
  private final long earliest;

  /** What is charged for its handles, from when it counts as a run until its end. */
  private long listBytes;

  /** How many rows of the first chunk ahead earlier windows have had. */
  private int passedRows;

  private @Nullable Chunk window;
  private @Nullable TimeColumn times;
  private int @Nullable [] order;
  private int position;
  private int end;
  private long heldBytes;

  private ChunkChain(Account account, String timeline, TimeRange range, ChunkHandle first) {
    this.account = account;
    this.ahead = new ChunkQueue(account);
    this.timeline = timeline;
    this.range = range;
    this.schema = first.schema();
    this.earliest = Math.max(range.min(), timesOf(first, timeline).min());
  }

  /** Strings the chunks that have rows in a range into as few runs as their overlaps allow. */
  static List<RowRun> of(
      List<ChunkHandle> chunks, String timeline, TimeRange range, Account account) {
    List<ChunkHandle> within = new ArrayList<>();
    for (ChunkHandle chunk : chunks) {
      TimeRange covered = chunk.range(timeline);
      if (covered != null && covered.overlaps(range)) {
        within.add(chunk);
      }
    }
    within.sort(Comparator.comparingLong(chunk -> timesOf(chunk, timeline).min()));
    List<RowRun> runs = new ArrayList<>();
    Map<ChunkSchema, Queue<ChunkChain>> bySchema = new HashMap<>();
    for (ChunkHandle chunk : within) {
      Queue<ChunkChain> chains =
          bySchema.computeIfAbsent(
              chunk.schema(),
              unused -> new PriorityQueue<>(Comparator.comparingLong(ChunkChain::latest)));
      ChunkChain chain =
          !chains.isEmpty() && chains.element().precedes(chunk) ? chains.remove() : null;
      if (chain == null) {
        chain = new ChunkChain(account, timeline, range, chunk);
        runs.add(chain);
      }
      chain.ahead.add(chunk);
      chains.add(chain);
    }
    return runs;
  }

  private static TimeRange timesOf(ChunkHandle chunk, String timeline) {
    return requireNonNull(chunk.range(timeline));
  }

  private long latest() {
    return timesOf(ahead.last(), timeline).max();
  }

  private boolean precedes(ChunkHandle next) {
    long start = timesOf(next, timeline).min();
    if (latest() != start) {
      return latest() < start;
    }
    RowIdRange before = ahead.last().rowIds();
    RowIdRange after = next.rowIds();
    return before != null && after != null && before.last().compareTo(after.first()) < 0;
  }

  @Override
  public ChunkSchema schema() {
    return schema;
  }

  /**
   * A query asks this of all the runs that it will use before it starts any, so the run counts from
   * here.
   */
  @Override
  public long earliest() {
    if (listBytes == 0 && ahead.size() > 0) {
      listBytes = CountedChunk.HEAP_BYTES * ahead.size();
      account.charge(listBytes);
      account.countRuns(1);
    }
    return earliest;
  }

  @Override
  public boolean next() {
    return ++position < end || nextWindow();
  }

  @Override
  public int skipRising(int most, long before) {
    int count =
        order != null
            ? 0
            : requireNonNull(times)
                .risingAfter(position, Math.min(most, end - position - 1), before);
    position += count;
    return count;
  }

  private boolean nextWindow() {
    position = 0;
    end = 0;
    window = null;
    times = null;
    account.release(heldBytes);
    heldBytes = 0;
    while (position == end && ahead.size() > 0) {
      enter(ahead.first());
    }
    heldBytes = position == end ? 0 : chunk().heapBytes() + (order == null ? 0 : 4L * order.length);
    account.keep(heldBytes);
    if (position == end && listBytes > 0) {
      account.release(listBytes);
      listBytes = 0;
      account.countRuns(-1);
    }
    return position < end;
  }

  private void enter(Chunk chunk) {
    show(chunk);
    int first = countBefore(range.min(), false);
    int last = countBefore(range.max(), true);
    position = Math.min(first + passedRows, last);
    end = last;
    long fitting = Math.max(1, account.bytesPerRun() * chunk.rowCount() / chunk.heapBytes());
    if (fitting < chunk.rowCount() && position < end) {
      int[] rows =
          IntStream.range(position, (int) Math.min(end, position + fitting))
              .map(this::rowAt)
              .toArray();
      boolean more = position + rows.length < end;
      show(Chunks.gather(chunk, rows));
      position = 0;
      end = rows.length;
      if (more) {
        passedRows += rows.length;
        return;
      }
    }
    passedRows = 0;
    ahead.removeFirst();
  }

  private void show(Chunk chunk) {
    window = chunk;
    times = requireNonNull(chunk.times(timeline));
    order = Chunks.timeOrder(chunk, times);
  }

  private int countBefore(long time, boolean inclusive) {
    int low = 0;
    int high = chunk().rowCount();
    while (low < high) {
      int middle = (low + high) >>> 1;
      long found = requireNonNull(times).at(rowAt(middle));
      if (found < time || (inclusive && found == time)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private int rowAt(int place) {
    return order == null ? place : order[place];
  }

  @Override
  public Chunk chunk() {
    return requireNonNull(window);
  }

  @Override
  public int row() {
    return rowAt(position);
  }

  @Override
  public long time() {
    return requireNonNull(times).at(row());
  }
}

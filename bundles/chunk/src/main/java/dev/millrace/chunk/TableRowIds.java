package dev.millrace.chunk;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Row ids for tables, which bring none of their own.
 *
 * <p>Such an id has two jobs. It must grow with the time of sending, so that a corrected table wins
 * over the one before it. It must also show that a row is a repeat when the same table is sent
 * again. So only its upper bits tell the <i>sending</i>, and the rest follows from the table:
 *
 * <pre>
 * nanos:   the time of sending (50 bits) | the number of the slice (14)
 * counter: a mark (12) | a hash of the slice's content (40) | the row in the slice (12)
 * </pre>
 *
 * <p>Two marked rows are one row if they agree in all but the sending, and have the same time. The
 * mark has the top bit set, which the counters of Rerun and Millrace never have.
 */
public final class TableRowIds {
  /** The most rows that one slice may have. */
  public static final int SLICE_ROWS = 1 << 12;

  private static final long MARK = 0xE7A;
  private static final long SLICES = 1 << 14;
  private static final AtomicLong LAST_SENDING = new AtomicLong();

  private TableRowIds() {}

  /** The value of {@code nanos} for the first slice of a table that is sent now. */
  public static long startSending() {
    long next = (Tuids.nanos() | (SLICES - 1)) + 1;
    long start = LAST_SENDING.accumulateAndGet(next, (last, now) -> Math.max(last + SLICES, now));
    // Whatever is logged after the table must get greater ids, so the clock has to pass these few
    // microseconds.
    while (Tuids.nanos() < start + SLICES) {
      Thread.onSpinWait();
    }
    return start;
  }

  /** The id of a slice's first row. Its other rows count up from there. */
  public static RowId first(long sending, long slice, long contentHash) {
    return new RowId(sending + slice, MARK << 52 | (contentHash >>> 24) << 12);
  }

  private static boolean isMarked(long counter) {
    return counter >>> 52 == MARK;
  }

  /** Whether a chunk that is sorted by row id begins or ends with a table's row. */
  public static boolean areIn(Chunk chunk) {
    return isMarked(chunk.rowIds().getHalf(0, 1))
        || isMarked(chunk.rowIds().getHalf(chunk.rowCount() - 1, 1));
  }

  /** Whether a range begins or ends with a table's row. */
  public static boolean areIn(RowIdRange ids) {
    return isMarked(ids.first().counter()) || isMarked(ids.last().counter());
  }

  /**
   * Whether the range lies within one sending, whose rows cannot repeat each other under other ids.
   */
  public static boolean isOneSending(RowIdRange ids) {
    return isMarked(ids.first().counter())
        && isMarked(ids.last().counter())
        && (ids.first().nanos() ^ ids.last().nanos()) >>> 14 == 0;
  }

  /**
   * What identifies a row, together with its counter. That is the first half of its id, except for
   * a table's row, where it is made of the slice and the time.
   */
  public static long identity(Chunk chunk, int row) {
    long nanos = chunk.rowIds().getHalf(row, 0);
    if (!isMarked(chunk.rowIds().getHalf(row, 1))) {
      return nanos;
    }
    long identity = nanos & (SLICES - 1);
    for (int i = 0; i < chunk.schema().timelineCount(); i++) {
      if (!chunk.schema().timelines().get(i).isIngestTime()) {
        identity = Long.rotateLeft(identity * 0x9E3779B97F4A7C15L, 29) + chunk.times(i).at(row);
      }
    }
    return identity;
  }

  /**
   * False if a stored chunk with these bounds cannot hold another sending of any of a chunk's rows.
   */
  public static boolean mayRepeat(
      Chunk chunk,
      Supplier<RowIdRange> storedIds,
      Function<String, @Nullable TimeRange> storedTimes) {
    for (int i = 0; i < chunk.schema().timelineCount(); i++) {
      Timeline timeline = chunk.schema().timelines().get(i);
      TimeRange times = storedTimes.apply(timeline.name());
      if (!timeline.isIngestTime() && (times == null || !times.overlaps(chunk.times(i).range()))) {
        return false;
      }
    }
    RowIdRange own = RowIdRange.of(chunk);
    RowIdRange stored = storedIds.get();
    return !isOneSending(own)
        || !isOneSending(stored)
        || withoutSending(own).overlaps(withoutSending(stored));
  }

  private static RowIdRange withoutSending(RowIdRange ids) {
    return new RowIdRange(
        new RowId(ids.first().nanos() & (SLICES - 1), ids.first().counter()),
        new RowId(ids.last().nanos() & (SLICES - 1), ids.last().counter()));
  }
}

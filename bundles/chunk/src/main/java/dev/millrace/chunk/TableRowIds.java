package dev.millrace.chunk;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes row ids for tables, such as CSV files, whose rows have no ids of their own.
 *
 * <p>Such an id has two jobs. It must grow with the time at which the table is sent, so that a
 * corrected table replaces the one before it. It must also show that a row is a repeat when the
 * same table is sent again. So only the id's upper bits identify the <i>sending</i>, which is one
 * upload or conversion of a table. The rest follows from the table's content, which is divided into
 * slices of up to {@link #SLICE_ROWS} rows:
 *
 * <pre>
 * nanos:   the time of sending (50 bits) | the number of the slice (14)
 * counter: a mark (12) | a hash of the slice's content (40) | the row in the slice (12)
 * </pre>
 *
 * <p>The mark is a constant that tells these ids from others. It has the top bit set, which the
 * counters of Rerun and Millrace never have. Two marked rows are the same row if their ids differ
 * only in the sending, and they have the same times.
 */
public final class TableRowIds {
  /** The most rows that one slice may have. */
  public static final int SLICE_ROWS = 1 << 12;

  private static final long MARK = 0xE7A;
  private static final long SLICES = 1 << 14;
  private static final AtomicLong LAST_SENDING = new AtomicLong();

  private TableRowIds() {}

  /** Starts a new sending of a table, and returns the {@code nanos} of its first slice. */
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
   * Whether a range of ids lies within one sending of a table. Such rows cannot be repeats of each
   * other under different ids.
   */
  public static boolean isOneSending(RowIdRange ids) {
    return isMarked(ids.first().counter())
        && isMarked(ids.last().counter())
        && (ids.first().nanos() ^ ids.last().nanos()) >>> 14 == 0;
  }

  /**
   * Returns the number that, together with the counter, identifies a row. For an ordinary row that
   * is the first half of its id. For a table's row it is a hash of the slice's number and the row's
   * times, which stays the same when the table is sent again.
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
   * Whether a stored chunk with these row ids and times might hold rows of {@code chunk} from
   * another sending of the same table. False means that it certainly does not.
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

package dev.millrace.chunk;

import dev.millrace.chunk.arrow.DataType;
import org.jspecify.annotations.Nullable;

/** Identifies a row, and orders rows by when they were logged. Both halves compare as unsigned. */
public record RowId(long nanos, long counter) implements Comparable<RowId> {
  /** The Arrow type of a column of row ids: the halves, big-endian. */
  public static final DataType ARROW_TYPE = DataType.fixedBinary(16);

  /** Returns a new id, which is greater than every id that this thread has made before. */
  public static RowId next() {
    return new RowId(Tuids.nanos(), Tuids.counter());
  }

  /**
   * Reserves {@code count} new ids and returns the first. The others have the same {@code nanos},
   * and the counters that follow.
   */
  public static RowId next(int count) {
    return new RowId(Tuids.nanos(), Tuids.counters(count));
  }

  @Override
  public int compareTo(RowId other) {
    int order = Long.compareUnsigned(nanos, other.nanos);
    return order != 0 ? order : Long.compareUnsigned(counter, other.counter);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowId that && nanos == that.nanos && counter == that.counter;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(nanos * 31 + counter);
  }

  @Override
  public String toString() {
    return Tuids.text("row_", nanos, counter);
  }

  /** The greater of two ids, of which the first may be missing. */
  public static RowId max(@Nullable RowId a, RowId b) {
    return a != null && a.compareTo(b) >= 0 ? a : b;
  }
}

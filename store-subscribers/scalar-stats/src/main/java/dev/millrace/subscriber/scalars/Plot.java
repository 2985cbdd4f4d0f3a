package dev.millrace.subscriber.scalars;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.subscriber.series.Buckets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The series of one entity on one timeline: one for each instance of its scalars. NaN is left out.
 */
final class Plot {
  static final String COMPONENT = "Scalars:scalars";

  /** Further instances are left out, since each line takes far more memory than its value. */
  private static final int MAX_LINES = 64;

  private static final long LINE_BYTES = 300;

  final List<Buckets> lines = new ArrayList<>(1);

  /** How many of the plot's cells are in the store. */
  long cells;

  /**
   * The times at which rows were deleted. A minimum or maximum cannot be undone, so this range must
   * be read from the store again.
   */
  @Nullable TimeRange stale;

  /** The chunk's scalars, if they are numbers; otherwise null. */
  static @Nullable Column scalars(Chunk chunk) {
    int column = chunk.schema().componentIndex(COMPONENT);
    TypeKind kind = column < 0 ? TypeKind.NULL : chunk.cells(column).type().element().kind();
    return kind.isFloat() || kind.isInteger() ? chunk.cells(column) : null;
  }

  /** NaN if the row has no such instance. */
  static double value(Column scalars, int row, int instance) {
    int at = scalars.start(row) + instance;
    return scalars.isNull(row) || at >= scalars.end(row) || scalars.child(0).isNull(at)
        ? Double.NaN
        : scalars.child(0).getDouble(at);
  }

  /** Estimates the heap of all lines but the first, assuming that they are short. */
  long extraBytes() {
    return LINE_BYTES * Math.max(0, lines.size() - 1);
  }

  void addAll(Column scalars, TimeColumn times) {
    int rows = scalars.length();
    int first = scalars.start(0);
    boolean onePerRow = scalars.nullCount() == 0 && scalars.child(0).nullCount() == 0;
    for (int row = 0; onePerRow && row < rows; row++) {
      onePerRow =
          scalars.end(row) == first + row + 1
              && !Double.isNaN(scalars.child(0).getDouble(first + row));
    }
    if (onePerRow) {
      addDense(scalars.child(0), first, times);
    } else {
      for (int row = 0; row < rows; row++) {
        add(scalars, row, times.at(row));
      }
    }
  }

  /** Adds one value per time, a bucket at a time. */
  private void addDense(Column values, int first, TimeColumn times) {
    Buckets line = line(0);
    for (int from = 0; from < times.values().length(); ) {
      int to = line.endOfBucket(times, from, times.values().length());
      double least = Double.POSITIVE_INFINITY;
      double greatest = Double.NEGATIVE_INFINITY;
      double total = 0;
      for (int row = from; row < to; row++) {
        double value = values.getDouble(first + row);
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
        total += value;
      }
      line.add(times.at(from), to - from, least, greatest, total);
      from = to;
    }
  }

  void removeAll(Column scalars, TimeColumn times) {
    stale = stale == null ? times.range() : stale.span(times.range());
    for (int row = 0; row < scalars.length(); row++) {
      for (int instance = 0;
          !scalars.isNull(row) && instance < scalars.end(row) - scalars.start(row);
          instance++) {
        if (instance < MAX_LINES && !Double.isNaN(value(scalars, row, instance))) {
          lines.get(instance).add(times.at(row), -1);
        }
      }
    }
    lines.forEach(Buckets::trim);
  }

  private void add(Column scalars, int row, long time) {
    int start = scalars.start(row);
    int count = scalars.isNull(row) ? 0 : Math.min(scalars.end(row) - start, MAX_LINES);
    Column values = scalars.child(0);
    for (int instance = 0; instance < count; instance++) {

      double value =
          values.isNull(start + instance) ? Double.NaN : values.getDouble(start + instance);
      if (!Double.isNaN(value)) {
        line(instance).add(time, 1, value, value, value);
      }
    }
  }

  private Buckets line(int instance) {
    while (lines.size() <= instance) {
      lines.add(Buckets.growing(true));
    }
    return lines.get(instance);
  }
}

package dev.millrace.subscriber.scalars;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.TimeColumn;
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

  /** One series. */
  static final class Line {
    final Buckets buckets = Buckets.growing(true);
    double sum;
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;

    void add(long time, int count, double least, double greatest, double total) {
      buckets.add(time, count, least, greatest);
      sum += total;
      min = Math.min(min, least);
      max = Math.max(max, greatest);
    }

    /** Adds one value per time, a bucket at a time. */
    void addAll(Column values, int first, TimeColumn times) {
      for (int from = 0; from < times.values().length(); ) {
        int to = buckets.endOfBucket(times, from, times.values().length());
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        double total = 0;
        for (int row = from; row < to; row++) {
          double value = values.getDouble(first + row);
          least = value < least ? value : least;
          greatest = value > greatest ? value : greatest;
          total += value;
        }
        add(times.at(from), to - from, least, greatest, total);
        from = to;
      }
    }
  }

  final List<Line> lines = new ArrayList<>();

  /** Those of its cells that are in the store. */
  long cells;

  /** Set by a deletion: an extreme cannot be taken back, so the lines must be read again. */
  boolean stale;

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
      line(0).addAll(scalars.child(0), first, times);
    } else {
      for (int row = 0; row < rows; row++) {
        add(scalars, row, times.at(row));
      }
    }
  }

  void add(Column scalars, int row, long time) {
    int start = scalars.start(row);
    int count = scalars.isNull(row) ? 0 : scalars.end(row) - start;
    Column values = scalars.child(0);
    for (int instance = 0; instance < count; instance++) {

      double value =
          values.isNull(start + instance) ? Double.NaN : values.getDouble(start + instance);
      if (!Double.isNaN(value)) {
        line(instance).add(time, 1, value, value, value);
      }
    }
  }

  private Line line(int instance) {
    while (lines.size() <= instance) {
      lines.add(new Line());
    }
    return lines.get(instance);
  }
}

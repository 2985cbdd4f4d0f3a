package dev.millrace.subscriber.scalars;

import dev.millrace.chunk.Chunk;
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

    void add(long time, double value) {
      buckets.add(time, 1, value, value);
      sum += value;
      min = Math.min(min, value);
      max = Math.max(max, value);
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

  void add(Column scalars, int row, long time) {
    int start = scalars.start(row);
    int count = scalars.isNull(row) ? 0 : scalars.end(row) - start;
    Column values = scalars.child(0);
    for (int instance = 0; instance < count; instance++) {
      if (instance == lines.size()) {
        lines.add(new Line());
      }
      double value =
          values.isNull(start + instance) ? Double.NaN : values.getDouble(start + instance);
      if (!Double.isNaN(value)) {
        lines.get(instance).add(time, value);
      }
    }
  }
}

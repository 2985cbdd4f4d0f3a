package dev.millrace.spark.read;

import dev.millrace.chunk.TimeRange;
import dev.millrace.internal.query.ColumnKey;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * A summary of the part of one recording that is in one file, limited to what the load's options
 * select.
 *
 * @param spans the time range and size of its chunks on the index, sorted by first time. In a large
 *     file, a span covers several neighbouring chunks
 * @param columns the columns for which it has cells
 * @param staticBytes the size of its static chunks, which a query needs whatever its range
 */
record Part(
    InputFile file,
    RecordingKey recording,
    List<Span> spans,
    Set<ColumnKey> columns,
    long staticBytes,
    boolean hasClears,
    boolean hasIndex)
    implements Serializable {
  boolean hasStatic() {
    return staticBytes > 0;
  }

  /** Some bytes of the file, and the times of their rows. */
  record Span(long min, long max, long bytes) implements Serializable {
    Span plus(Span other) {
      return new Span(Math.min(min, other.min), Math.max(max, other.max), bytes + other.bytes);
    }

    boolean overlaps(TimeRange range) {
      return range.overlaps(new TimeRange(min, max));
    }
  }
}

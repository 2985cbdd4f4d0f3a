package dev.millrace.spark.read;

import dev.millrace.chunk.TimeRange;
import dev.millrace.internal.query.ColumnKey;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * What one file has of one recording, as far as the options want it.
 *
 * @param spans its chunks on the index, in order of their first times; neighbours may be joined
 * @param columns those that it has cells for
 * @param timeless whether it has static data, which counts at any time
 */
record Part(
    InputFile file,
    RecordingKey recording,
    List<Span> spans,
    Set<ColumnKey> columns,
    boolean timeless,
    boolean hasClears,
    boolean hasIndex)
    implements Serializable {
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

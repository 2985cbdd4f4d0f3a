package dev.millrace.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TableRowIds;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Footprint;
import java.util.Comparator;

/**
 * A summary of the tables that an entity has received. A table's rows get higher ids each time that
 * the table is sent, so finding their repeats takes a search by time. This summary avoids the
 * search for the first table, and for rows that are later than all earlier ones.
 */
final class SentTables {
  static final long HEAP_BYTES =
      Footprint.object(2, 8) + Footprint.object(2, 0) + 2 * Footprint.object(0, 16);

  private RowIdRange ids;
  private final Timeline timeline;

  /** The greatest time on that timeline, or the greatest long if some table lacked the timeline. */
  private long latest = Long.MIN_VALUE;

  SentTables(Chunk first) {
    ids = RowIdRange.of(first);
    timeline =
        first.schema().timelines().stream()
            .min(Comparator.comparing(Timeline::isIngestTime))
            .orElseThrow();
  }

  void add(Chunk chunk) {
    ids = ids.span(RowIdRange.of(chunk));
    TimeColumn times = chunk.times(timeline.name());
    latest =
        times == null || timeline.isIngestTime() ? Long.MAX_VALUE : Math.max(latest, times.max());
  }

  boolean mayBeRepeatedBy(Chunk chunk) {
    TimeColumn times = chunk.times(timeline.name());
    return !TableRowIds.isOneSending(ids.span(RowIdRange.of(chunk)))
        && (times == null || times.min() <= latest);
  }
}

package dev.millrace.api.read;

import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a recording or blueprint holds.
 *
 * @param rows each row once, and of static rows only those that have a winning cell. Only a row
 *     that is twice in one chunk of a file counts twice, since no footer tells.
 * @param bytes about its size where it is read from
 * @param ranges the least and greatest time on each timeline
 * @param lost what was deleted from it for good
 */
public record RecordingSummary(
    StoreId id,
    long entities,
    long rows,
    long bytes,
    SortedMap<Timeline, TimeRange> ranges,
    Horizon lost) {
  public RecordingSummary {
    ranges = Collections.unmodifiableSortedMap(new TreeMap<>(ranges));
  }
}

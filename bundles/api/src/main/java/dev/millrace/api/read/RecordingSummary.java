package dev.millrace.api.read;

import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import java.time.Instant;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a recording or blueprint holds.
 *
 * @param rows each row once, and of static rows only those that have a winning cell. Only a row
 *     that is twice in one chunk of a file counts twice, since no footer tells.
 * @param bytes about its size where it is read from
 * @param ranges the least and greatest time on each timeline
 * @param lost what was deleted from it for good
 * @param startTime the one that its SDK logged, or else its first timestamp
 * @param endTime its last timestamp. If its timestamps end before its start, or it has only
 *     durations, the start plus their span.
 * @param properties by keys such as {@code robot.name}. A value is a String, Long, Double or
 *     Boolean, or a list or map of those.
 */
public record RecordingSummary(
    StoreId id,
    long entities,
    long rows,
    long bytes,
    SortedMap<Timeline, TimeRange> ranges,
    Horizon lost,
    @Nullable String name,
    @Nullable Instant startTime,
    @Nullable Instant endTime,
    SortedMap<String, Object> properties) {
  public RecordingSummary {
    ranges = Collections.unmodifiableSortedMap(new TreeMap<>(ranges));
    properties = Collections.unmodifiableSortedMap(new TreeMap<>(properties));
  }
}

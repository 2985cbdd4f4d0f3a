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
 * A summary of a recording or blueprint.
 *
 * @param rows the number of rows. A row that was sent several times counts once, and a static row
 *     counts only if it holds a current value. A row that occurs twice within one chunk of a file
 *     does count twice, because the file's footer does not show the repeat.
 * @param bytes the approximate size in the place that it is read from, which is memory or disk
 * @param ranges the least and greatest time on each timeline
 * @param lost which of its rows were permanently deleted to make room
 * @param startTime the start time that the SDK logged, or else the first timestamp
 * @param endTime the last timestamp. If the timestamps end before the start time, or there are only
 *     durations, this is the start time plus the span of those times.
 * @param properties the properties, by keys such as {@code robot.name}. A value is a String, Long,
 *     Double or Boolean, or a list or map of those.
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

package dev.millrace.api.store;

import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import java.util.HashMap;
import java.util.Map;

/**
 * What a store no longer has. From a timeline's horizon on, latest-at is exact, and after it no row
 * is missing, but for the entities that left whole.
 *
 * @param times per timeline, the greatest time that was collected
 * @param lostEntities how many entities left whole, with their static data and last values
 */
public record Horizon(Map<String, Long> times, long lostEntities) {
  public static final Horizon NONE = new Horizon(Map.of(), 0);

  /** Says that something is missing, without saying what. */
  public static final Horizon UNKNOWN_LOSS = new Horizon(Map.of(), 1);

  public Horizon {
    times = Map.copyOf(times);
  }

  /** Whether nothing is missing. */
  public boolean isNone() {
    return times.isEmpty() && lostEntities == 0;
  }

  public Horizon plus(Horizon more) {
    if (more.isNone()) {
      return this;
    }
    Map<String, Long> merged = new HashMap<>(times);
    more.times.forEach((timeline, time) -> merged.merge(timeline, time, Math::max));
    return new Horizon(merged, lostEntities + more.lostEntities);
  }

  /** Whether rows may be missing from a range that begins at this time. */
  public boolean cuts(String timeline, long from) {
    Long horizon = times.get(timeline);
    return horizon != null && from <= horizon;
  }

  /** What is missing where the rows in these ranges are. */
  public static Horizon of(Map<Timeline, TimeRange> ranges) {
    Map<String, Long> times = new HashMap<>();
    ranges.forEach((timeline, range) -> times.merge(timeline.name(), range.max(), Math::max));
    return new Horizon(times, 0);
  }
}

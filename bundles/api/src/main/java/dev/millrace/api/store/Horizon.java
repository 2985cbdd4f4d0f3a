package dev.millrace.api.store;

import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import java.util.HashMap;
import java.util.Map;

/**
 * Says which rows a recording no longer has, because they were removed to make room.
 *
 * <p>A timeline's horizon is the greatest time of any removed row. No row after that time is
 * missing. Latest-at queries are exact from that time on, because each component's last value is
 * kept. Neither promise covers entities that were removed entirely.
 *
 * @param times the horizon of each timeline that has lost rows, by the timeline's name
 * @param lostEntities how many entities were removed entirely, including their static data and last
 *     values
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

  /**
   * Returns the horizon of both losses together: the later time on each timeline, and the sum of
   * the lost entities.
   */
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

  /** Returns the horizon of a recording that has lost the rows in these ranges. */
  public static Horizon of(Map<Timeline, TimeRange> ranges) {
    Map<String, Long> times = new HashMap<>();
    ranges.forEach((timeline, range) -> times.merge(timeline.name(), range.max(), Math::max));
    return new Horizon(times, 0);
  }
}

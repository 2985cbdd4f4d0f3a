package dev.millrace.console;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.internal.hub.HubException;
import dev.millrace.query.DataframeQuery;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The timeline and the range of time that a page's plots show. */
record Axis(Timeline timeline, TimeRange range) {
  /** About one for each pixel of a plot. */
  static final int BUCKETS = 600;

  /** Parses a range. An end that is null is taken from the extent. */
  static Axis of(Timeline timeline, @Nullable String from, @Nullable String to, TimeRange extent) {
    long first = from == null ? extent.min() : TimeText.parse(timeline.type(), from);
    long last = to == null ? Math.max(first, extent.max()) : TimeText.parse(timeline.type(), to);
    if (from != null && last < first) {
      throw new HubException("the range ends before it begins", true);
    }
    return new Axis(timeline, new TimeRange(Math.min(first, last), last));
  }

  /**
   * Returns the wanted timeline. If none is wanted, it prefers the user's own timelines to those
   * that an SDK or the hub adds. Null if there are no timelines.
   */
  static @Nullable Timeline choose(List<Timeline> timelines, @Nullable String wanted) {
    return wanted != null
        ? DataframeQuery.timeline(timelines, wanted)
        : timelines.stream()
            .min(
                Comparator.comparing(
                    timeline ->
                        List.of("log_time", Timeline.INGEST_TIME, "log_tick")
                            .indexOf(timeline.name())))
            .orElse(null);
  }

  /** A chunk's times on the timeline; null unless they reach into the range. */
  @Nullable TimeRange timesOf(ChunkHandle chunk) {
    TimeRange times = chunk.range(timeline.name());
    return times != null && times.overlaps(range) ? times : null;
  }
}

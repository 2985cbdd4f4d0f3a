package dev.millrace.console;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.subscriber.series.Buckets;
import org.jspecify.annotations.Nullable;

/**
 * The times that a page's plots show. The page gets them as numbers, which on a clock are seconds.
 */
record Axis(Timeline timeline, TimeRange range) {
  /** About one for each pixel of a plot. */
  static final int BUCKETS = 600;

  /** A missing end is open. */
  static Axis of(Timeline timeline, @Nullable String from, @Nullable String to) {
    return new Axis(
        timeline,
        new TimeRange(
            from == null ? Long.MIN_VALUE : TimeText.parse(timeline.type(), from),
            to == null ? Long.MAX_VALUE : TimeText.parse(timeline.type(), to)));
  }

  /** A chunk's times on the timeline; null unless they reach into the range. */
  @Nullable TimeRange timesOf(ChunkHandle chunk) {
    TimeRange times = chunk.range(timeline.name());
    return times != null && times.overlaps(range) ? times : null;
  }

  /** Null if there is no bucket. */
  @Nullable Double start(Buckets buckets) {
    return buckets.size() == 0 ? null : number(buckets.span(0).min());
  }

  double number(long time) {
    return (double) time / (timeline.type() == TimeType.SEQUENCE ? 1 : 1e9);
  }
}

package dev.millrace.internal.query;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Explains an empty result: if a range of time has no rows, the note says which times the data does
 * cover. This looks only at the bounds of chunks, and loads none. Only one thread may use an
 * instance.
 */
final class MissedRange {
  private record Ranges(TimeRange asked, TimeRange data, boolean hasHorizon) {}

  /**
   * Recordings may have the timeline in different types, which read the user's times differently.
   */
  private final Map<Timeline, Ranges> seen = new TreeMap<>();

  private boolean touchesChunk;

  /** Takes in the selected entities of one recording. */
  void add(ChunkSource source, Predicate<EntityPath> selected, Timeline timeline, TimeRange asked) {
    if (asked.equals(TimeRange.ALL)) {
      return;
    }
    TimeRange data = new TimeRange(Long.MAX_VALUE, Long.MIN_VALUE);
    for (EntityPath entity : source.entities()) {
      for (ChunkHandle chunk :
          selected.test(entity) ? source.chunks(entity) : List.<ChunkHandle>of()) {
        TimeRange covered = chunk.range(timeline.name());
        if (covered != null) {
          data = data.span(covered);
          touchesChunk |= covered.overlaps(asked);
        }
      }
    }
    if (data.min() <= data.max()) {
      seen.merge(
          timeline,
          new Ranges(asked, data, source.horizon().times().containsKey(timeline.name())),
          (old, added) ->
              new Ranges(asked, old.data.span(added.data), old.hasHorizon || added.hasHorizon));
    }
  }

  /** False if the range surely has no rows. Otherwise it may still lie between two rows. */
  boolean touchesChunk() {
    return touchesChunk;
  }

  /**
   * The notes to show if the range had no rows. There are none if no range was given, or if there
   * is no data.
   */
  List<String> notes() {
    return notes("");
  }

  /**
   * Like {@link #notes()}, for a range that had no rows that meet a condition, such as " with
   * column 'x'".
   */
  List<String> notes(String condition) {
    return seen.entrySet().stream()
        .map(each -> note(each.getKey(), each.getValue(), condition))
        .toList();
  }

  private static String note(Timeline timeline, Ranges ranges, String condition) {
    return "timeline '%s' has no rows %s%s; the data %s from %s to %s"
        .formatted(
            timeline.name(),
            describe(timeline, ranges.asked),
            condition,
            ranges.hasHorizon ? "that is left is" : "is",
            TimeText.format(timeline.type(), ranges.data.min()),
            TimeText.format(timeline.type(), ranges.data.max()));
  }

  private static String describe(Timeline timeline, TimeRange asked) {
    String from = TimeText.format(timeline.type(), asked.min());
    String to = TimeText.format(timeline.type(), asked.max());
    if (asked.min() == asked.max()) {
      return "at " + from;
    } else if (asked.min() == Long.MIN_VALUE) {
      return "up to " + to;
    }
    return "from " + from + (asked.max() == Long.MAX_VALUE ? " on" : " to " + to);
  }
}

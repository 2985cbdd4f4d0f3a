package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Says when a query asks for rows that were deleted for good: by a disk limit, or by a hub without
 * a journal.
 */
public final class Horizons {
  private Horizons() {}

  /**
   * What a query lacks, in a sentence; empty if it lacks nothing.
   *
   * @param timeline null for a query of all times
   * @param from the earliest time that it asks for
   */
  public static Optional<String> describe(
      ChunkSource source, @Nullable String timeline, long from) {
    Horizon horizon = source.horizon();
    StringJoiner times =
        new StringJoiner(", ", "rows up to ", " were deleted to make room, except the last values")
            .setEmptyValue("");
    for (Timeline known : horizon.times().isEmpty() ? List.<Timeline>of() : source.timelines()) {
      if ((timeline == null || timeline.equals(known.name())) && horizon.cuts(known.name(), from)) {
        times.add(
            known.name()
                + " "
                + TimeText.format(known.type(), requireNonNull(horizon.times().get(known.name()))));
      }
    }
    String lost =
        horizon.lostEntities() == 0
            ? ""
            : (times.length() == 0 ? "" : ", and ") + "some entities were deleted whole";
    return times.length() == 0 && lost.isEmpty()
        ? Optional.empty()
        : Optional.of("recording " + source.id() + " is not complete: " + times + lost);
  }
}

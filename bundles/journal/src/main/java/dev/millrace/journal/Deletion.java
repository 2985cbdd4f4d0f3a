package dev.millrace.journal;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the deletion of some segments removes from each recording, for the log. For one thread. */
final class Deletion {
  private static final class Loss {
    final Map<Timeline, TimeRange> times = new TreeMap<>();
    long rows;
    long lostEntities;
  }

  private final Map<StoreId, Loss> losses = new LinkedHashMap<>();

  /** Takes in a part that is about to go. */
  void add(Placements.Placed place, ChunkSource source) {
    Loss loss = losses.computeIfAbsent(place.part().store(), unused -> new Loss());
    loss.rows += place.part().rows();
    loss.lostEntities += place.part().lost().lostEntities();
    // The times of an earlier checkpoint were logged when their segments went.
    if (place.segment().state() != Segment.State.CHECKPOINT) {
      source
          .ranges()
          .forEach((timeline, range) -> loss.times.merge(timeline, range, TimeRange::span));
    }
  }

  /** One clause for each store that has less in the checkpoint than it had in the segments. */
  List<String> describe(Segment checkpoint) {
    Map<StoreId, Segment.Part> kept = new HashMap<>();
    checkpoint.parts().forEach(part -> kept.put(part.store(), part));
    List<String> clauses = new ArrayList<>();
    losses.forEach(
        (store, loss) -> {
          Segment.Part rest = kept.get(store);
          long rows = loss.rows - (rest == null ? 0 : rest.rows());
          if (rest == null || rows > 0) {
            clauses.add(
                String.format(
                    Locale.ROOT,
                    "deleted %,d rows of %s %s%s; %s",
                    rows,
                    store.kind(),
                    store,
                    times(loss),
                    remainder(loss, rest)));
          }
        });
    return clauses;
  }

  private static String times(Loss loss) {
    StringJoiner text = new StringJoiner(", ", " (", ")").setEmptyValue("");
    loss.times.forEach(
        (timeline, range) ->
            text.add(
                timeline.name()
                    + " "
                    + TimeText.format(timeline.type(), range.min())
                    + " to "
                    + TimeText.format(timeline.type(), range.max())));
    return text.toString();
  }

  private static String remainder(Loss loss, Segment.@Nullable Part rest) {
    if (rest == null) {
      return "the checkpoint is full, so its static data and last values went too";
    }
    long entities = rest.lost().lostEntities() - loss.lostEntities;
    return "its static data and last values stay"
        + (entities > 0
            ? ", except those of its " + entities + " entities that were idle longest"
            : "");
  }
}

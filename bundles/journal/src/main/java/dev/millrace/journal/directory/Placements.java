package dev.millrace.journal.directory;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.read.Holding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where each store of a manifest lies, apart from the open segment. It never changes. */
public final class Placements {
  /** A store's part, with the segment that it is in. */
  public record Placed(Segment segment, Segment.Part part) {}

  private final Map<StoreId, List<Placed>> byStore = new HashMap<>();
  private @Nullable Segment open;

  public final Manifest manifest;

  public Placements(Manifest manifest) {
    this.manifest = manifest;
    for (Segment segment : manifest.segments()) {
      if (segment.state() == Segment.State.OPEN) {
        open = segment;
      }
      for (Segment.Part part : segment.parts()) {
        if (!part.dropped()) {
          byStore
              .computeIfAbsent(part.store(), unused -> new ArrayList<>(1))
              .add(new Placed(segment, part));
        }
      }
    }
  }

  /** Oldest first, and none that was dropped. */
  public List<Placed> of(StoreId store) {
    return Collections.unmodifiableList(byStore.getOrDefault(store, List.of()));
  }

  /** A hub has one open segment at most. */
  public @Nullable Segment open() {
    return open;
  }

  /** In order of rank. */
  public List<StoreId> ids() {
    Map<StoreId, Long> ranks = new HashMap<>();
    byStore.forEach((store, places) -> ranks.put(store, rank(places)));
    return ranks.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The rank of a store that has these parts. */
  public static long rank(List<Placed> places) {
    LongSummaryStatistics ranks =
        places.stream().mapToLong(place -> place.part.rank()).summaryStatistics();
    return places.get(0).part.store().isBlueprint() ? ranks.getMax() : ranks.getMin();
  }

  /**
   * Describes a store that has these parts in closed segments. Any further sources are parts that
   * are still being written.
   */
  public static Holding holding(List<Placed> places, List<ChunkSource> sources) {
    return new Holding(
        sources,
        places.stream()
                .anyMatch(
                    place ->
                        place.segment.mayRepeat() || place.segment.state() == Segment.State.DAMAGED)
            ? Holding.Repeats.POSSIBLE
            : Holding.Repeats.NONE,
        places.stream().map(place -> place.part.lost()).reduce(Horizon.NONE, Horizon::plus),
        sources.size() > places.size()
            ? null
            : places.stream()
                .map(
                    place ->
                        place.segment.name() + place.segment.state() + place.part.hidden().size())
                .toList());
  }
}

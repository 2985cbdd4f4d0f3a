package dev.millrace.journal;

import dev.millrace.api.store.StoreId;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** When each store last got data, by the hub's own clock. Any thread may use it. */
final class Arrivals {
  /** By then, rows that were still being joined when a segment was closed are in the next one. */
  private static final long REMEMBERED_MILLIS = 60_000;

  private final LockedDirectory locked;

  /** The manifest has the times of all other stores. */
  private final Map<StoreId, Long> recent = new ConcurrentHashMap<>();

  Arrivals(LockedDirectory locked) {
    this.locked = locked;
  }

  void note(StoreId store, long millis) {
    recent.put(store, millis);
  }

  /** Adds the arrival times to a segment that has just been closed. */
  Segment stamp(Segment closed) {
    long now = System.currentTimeMillis();
    return closed.passing(
        part -> new Segment.Passage(recent.getOrDefault(part.store(), now), false));
  }

  /** Called once the manifest has the stamped segment. */
  void forgetOld() {
    long now = System.currentTimeMillis();
    recent.values().removeIf(millis -> now - millis > REMEMBERED_MILLIS);
  }

  /** A segment of format 1, or one that a crash has cut off, has only its file's time. */
  long of(Placements.Placed place) {
    long noted = place.part().passage().arrived();
    return noted != 0
        ? noted
        : locked.directory.resolve(place.segment().name()).toFile().lastModified();
  }

  /** When the store last got data, in milliseconds since 1970, or 0 if that is unknown. */
  long last(StoreId store) {
    long known = recent.getOrDefault(store, 0L);
    return locked.placements().of(store).stream().mapToLong(this::of).reduce(known, Math::max);
  }

  /** The arrival time and forwarding mark of a part that compaction makes from these parts. */
  Segment.Passage joined(List<Placements.Placed> places) {
    return new Segment.Passage(
        places.stream().mapToLong(this::of).max().orElse(0),
        places.stream().allMatch(place -> place.part().passage().forwarded()));
  }
}

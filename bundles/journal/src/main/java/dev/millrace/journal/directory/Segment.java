package dev.millrace.journal.directory;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.text.Sizes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One .rrd file of a data directory, as the manifest lists it.
 *
 * @param memoryBytes about what its rows take in the store
 * @param largestBytes of one chunk, unpacked; 0 if that is not known
 * @param parts its stores, the one that was written last at the end. While it is open, only those
 *     that were dropped from it.
 */
public record Segment(
    String name, State state, long bytes, long memoryBytes, long largestBytes, List<Part> parts) {
  private static final int MAX_NAMED = 5;
  private static final Pattern NAME = Pattern.compile("(segment|checkpoint)-[0-9-]+\\.rrd");

  /** What is known of the file, and what is still to be done with it. */
  public enum State {
    /** It is being written, or was when the process died. It may not exist yet. */
    OPEN,
    /** It was open in a crash and has no footer. */
    TORN,
    /** Compaction would make far fewer chunks of it. */
    FRAGMENTED,
    COMPACT,
    /** A reader found damage in it, so compaction leaves it alone. */
    DAMAGED,
    /** The static data and last values of the segments that were deleted. It comes first. */
    CHECKPOINT
  }

  /**
   * One store's share of a segment.
   *
   * @param latest per timeline, the greatest time in the segment or in those that it stands for
   * @param dropped whether the store was dropped since, so that readers pass over it
   */
  public record Part(
      StoreId store,
      long rows,
      long chunks,
      Map<String, Long> latest,
      long lostEntities,
      boolean dropped) {
    public Part {
      requireNonNull(store.kind(), "kind");
      requireNonNull(store.applicationId(), "application_id");
      requireNonNull(store.recordingId(), "recording_id");
      latest = Map.copyOf(latest);
    }

    /** What is missing where this part is. */
    public Horizon horizon() {
      return store.isBlueprint() ? Horizon.NONE : new Horizon(latest, lostEntities);
    }

    Part drop() {
      return new Part(store, rows, chunks, latest, lostEntities, true);
    }
  }

  public Segment {
    requireName(name);
    requireNonNull(state, "state");
    parts = List.copyOf(parts);
  }

  static void requireName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("'" + name + "' is no name of a segment");
    }
  }

  public boolean hasFooter() {
    return state != State.OPEN && state != State.TORN;
  }

  public long chunks() {
    return parts.stream().mapToLong(Part::chunks).sum();
  }

  /** Those that were not dropped. */
  public List<Part> liveParts() {
    return parts.stream().filter(part -> !part.dropped).toList();
  }

  public Set<StoreId> droppedStores() {
    return parts.stream().filter(Part::dropped).map(Part::store).collect(Collectors.toSet());
  }

  /** Whether everything in it was dropped. Its file may then be deleted ahead of its entry. */
  public boolean isEmptied() {
    return state != State.OPEN && parts.stream().allMatch(Part::dropped);
  }

  /** About the bytes that it would take without its dropped stores. */
  public long liveBytes() {
    long all = parts.stream().mapToLong(Part::rows).sum();
    long live = liveParts().stream().mapToLong(Part::rows).sum();
    return all == 0 ? bytes : (long) ((double) bytes * (double) live / (double) all);
  }

  /** Such as "3.4 MB, with 1,200 rows of robot/run-1". */
  public String describeContents() {
    List<Part> live = liveParts();
    return Sizes.text(bytes)
        + ", with "
        + live.stream()
            .limit(MAX_NAMED)
            .map(part -> String.format(Locale.ROOT, "%,d rows of %s", part.rows, part.store))
            .collect(Collectors.joining(", "))
        + (live.size() > MAX_NAMED ? " and " + (live.size() - MAX_NAMED) + " more recordings" : "");
  }

  /** An open segment that has a dropped part for each of these stores. */
  Segment excluding(Set<StoreId> stores) {
    Set<StoreId> all = new LinkedHashSet<>(droppedStores());
    all.addAll(stores);
    return new Segment(
        name,
        state,
        bytes,
        memoryBytes,
        largestBytes,
        all.stream().map(store -> new Part(store, 0, 0, Map.of(), 0, true)).toList());
  }

  public Segment in(State changed) {
    return new Segment(name, changed, bytes, memoryBytes, largestBytes, parts);
  }

  public Segment dropping(Predicate<StoreId> stores) {
    return new Segment(
        name,
        state,
        bytes,
        memoryBytes,
        largestBytes,
        parts.stream().map(part -> stores.test(part.store) ? part.drop() : part).toList());
  }
}

package dev.millrace.journal.directory;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.text.Sizes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One .rrd file of a data directory, as the manifest lists it.
 *
 * @param indexBytes the size of the index that was written with it
 * @param highestNanos no row id in it has a greater first half, compared without sign
 * @param mayRepeat whether it may have a cell that is in the journal twice, as format 1 allowed
 * @param parts its stores. While it is open, only those that were dropped from it.
 */
public record Segment(
    String name,
    State state,
    long bytes,
    long indexBytes,
    long highestNanos,
    boolean mayRepeat,
    List<Part> parts) {
  private static final int MAX_NAMED = 5;
  private static final Pattern NAME =
      Pattern.compile("(segment|recording|checkpoint)-[0-9-]+\\.rrd");

  /** What is known of the file, and what is still to be done with it. */
  public enum State {
    /** It is being written, or was when the process died. It may not exist yet. */
    OPEN,
    /** It was open in a crash, and has no proper end. */
    TORN,
    /** It has rows in order of arrival, in far more chunks than they need. */
    FRAGMENTED,
    /** It has rows in order of arrival, in chunks that are large enough. */
    COMPACT,
    /** It has one store alone, and needs no more work. */
    SETTLED,
    /** A reader found damage in it, so compaction leaves it alone. */
    DAMAGED,
    /** The static data and last values of the segments that were deleted. It comes first. */
    CHECKPOINT
  }

  /**
   * One store's share of a segment.
   *
   * @param rank orders the stores: a recording by its least rank, a blueprint by its greatest
   * @param memoryBytes about what its rows take in the store
   * @param hasStatic false if it surely has no static data
   * @param lost in a checkpoint, what the deleted segments had
   * @param dropped whether the store was dropped since, so that readers pass over it
   * @param hidden the entities that were dropped since, likewise
   */
  public record Part(
      StoreId store,
      long rank,
      long rows,
      long chunks,
      long memoryBytes,
      boolean hasStatic,
      Horizon lost,
      boolean dropped,
      Set<EntityPath> hidden,
      Passage passage) {

    /** A part from which nothing was dropped. */
    public Part(
        StoreId store,
        long rank,
        long rows,
        long chunks,
        long memoryBytes,
        boolean hasStatic,
        Horizon lost) {
      this(
          store,
          rank,
          rows,
          chunks,
          memoryBytes,
          hasStatic,
          lost,
          false,
          Set.of(),
          Passage.UNKNOWN);
    }

    /** A part that has nothing. */
    public static Part empty(StoreId store) {
      return new Part(store, 0, 0, 0, 0, false, Horizon.NONE);
    }

    Part drop() {
      return new Part(
          store, rank, rows, chunks, memoryBytes, hasStatic, lost, true, Set.of(), passage);
    }

    Part hiding(Set<EntityPath> entities) {
      return new Part(
          store,
          rank,
          rows,
          chunks,
          memoryBytes,
          hasStatic,
          lost,
          dropped,
          Stream.concat(hidden.stream(), entities.stream()).collect(Collectors.toUnmodifiableSet()),
          passage);
    }
  }

  /**
   * When a part's rows arrived, and whether they have been forwarded.
   *
   * @param arrived when the last row arrived, in milliseconds since 1970; 0 if only the file's own
   *     time tells
   * @param forwarded whether the hub that the journal is forwarded to has confirmed them all
   */
  public record Passage(long arrived, boolean forwarded) {
    public static final Passage UNKNOWN = new Passage(0, false);
  }

  public Segment {
    requireName(name);
    requireNonNull(state, "state");
    parts = List.copyOf(parts);
  }

  /** A segment that is about to be written. */
  public static Segment open(String name) {
    return new Segment(name, State.OPEN, 0, 0, 0, false, List.of());
  }

  static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  static void requireName(String name) {
    if (!isName(name)) {
      throw new IllegalArgumentException("'" + name + "' is no name of a segment");
    }
  }

  /** The name of the index of a segment of this name. */
  public static String indexOf(String name) {
    return name.substring(0, name.length() - "rrd".length()) + "idx";
  }

  /** The rank of a store that is new in this segment, and comes at a position in it. */
  public long rankAt(int position) {
    return (Long.parseLong(name.split("[-.]", -1)[1]) << 20) + position;
  }

  /** Whether its writer has ended it properly. */
  public boolean isFinished() {
    return state != State.OPEN && state != State.TORN;
  }

  /** Whether it is closed, and has its rows in order of arrival. */
  public boolean isLog() {
    return state == State.TORN || state == State.FRAGMENTED || state == State.COMPACT;
  }

  /** The size of the file together with its index. */
  public long diskBytes() {
    return bytes + indexBytes;
  }

  /** The parts that were not dropped. */
  public List<Part> liveParts() {
    return parts.stream().filter(part -> !part.dropped).toList();
  }

  public Set<StoreId> droppedStores() {
    return parts.stream().filter(Part::dropped).map(Part::store).collect(Collectors.toSet());
  }

  /** Whether everything in it was dropped. Its file may then be deleted ahead of its entry. */
  public boolean isEmptied() {
    for (Part part : parts) {
      if (!part.dropped) {
        return false;
      }
    }
    return state != State.OPEN;
  }

  /** About the bytes that it would take without its dropped stores. */
  public long liveBytes() {
    long all = parts.stream().mapToLong(Part::memoryBytes).sum();
    long live = liveParts().stream().mapToLong(Part::memoryBytes).sum();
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
    return with(all.stream().map(store -> Part.empty(store).drop()).toList());
  }

  public Segment in(State changed) {
    return new Segment(name, changed, bytes, indexBytes, highestNanos, mayRepeat, parts);
  }

  public Segment dropping(Predicate<StoreId> stores) {
    return with(parts.stream().map(part -> stores.test(part.store) ? part.drop() : part).toList());
  }

  /** With some entities dropped from some of its stores. */
  public Segment hiding(Map<StoreId, Set<EntityPath>> entities) {
    return with(
        parts.stream()
            .map(
                part ->
                    part.dropped || !entities.containsKey(part.store)
                        ? part
                        : part.hiding(entities.get(part.store)))
            .toList());
  }

  /** With another passage for each part. */
  public Segment passing(Function<Part, Passage> change) {
    return with(
        parts.stream()
            .map(
                part ->
                    new Part(
                        part.store,
                        part.rank,
                        part.rows,
                        part.chunks,
                        part.memoryBytes,
                        part.hasStatic,
                        part.lost,
                        part.dropped,
                        part.hidden,
                        change.apply(part)))
            .toList());
  }

  public Segment markedForwarded(boolean forwarded) {
    return passing(part -> new Passage(part.passage.arrived, forwarded));
  }

  /** Whether it is closed, and has nothing left to forward. */
  public boolean isForwarded() {
    return state != State.OPEN
        && parts.stream().allMatch(part -> part.dropped || part.passage.forwarded);
  }

  /** Whether it has rows of stores or entities that were dropped. */
  public boolean hasDropped() {
    return parts.stream().anyMatch(part -> part.dropped || !part.hidden.isEmpty());
  }

  private Segment with(List<Part> changed) {
    return new Segment(name, state, bytes, indexBytes, highestNanos, mayRepeat, changed);
  }

  /** This rewritten segment, with what its parts inherit from those that they were made from. */
  public Segment inheriting(
      boolean repeats, ToLongFunction<StoreId> ranks, Function<StoreId, Horizon> lost) {
    return new Segment(
        name,
        state,
        bytes,
        indexBytes,
        highestNanos,
        repeats,
        parts.stream()
            .map(
                part ->
                    new Part(
                        part.store,
                        ranks.applyAsLong(part.store),
                        part.rows,
                        part.chunks,
                        part.memoryBytes,
                        part.hasStatic,
                        lost.apply(part.store)))
            .toList());
  }
}

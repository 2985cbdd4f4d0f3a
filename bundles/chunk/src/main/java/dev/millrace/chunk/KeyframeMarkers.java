package dev.millrace.chunk;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the video sample that a keyframe marker refers to. A marker is a row with {@code
 * is_keyframe} set and no sample of its own.
 *
 * <p>A marker has its sample's time on the timelines that the user set. It may lack some of the
 * sample's timelines. If it was logged by a call of its own, its {@code log_time} is a little
 * before or after the sample's. In doubt the earlier sample is chosen, because a decoder can skip
 * forward to the keyframe.
 */
final class KeyframeMarkers {
  /** The timelines that an SDK advances with every call. */
  private static final Set<String> CLOCKS = Set.of("log_time", "log_tick");

  private final Map<List<Timeline>, Map<Chunk, BitSet>> samples = new HashMap<>();

  /** By the timelines of a marker, an index of the samples for each set of timelines they have. */
  private final Map<List<Timeline>, List<Index>> indexes = new HashMap<>();

  /** Some samples by their times on the timelines that they share with a marker. */
  private record Index(List<String> timelines, NavigableMap<long[], RowPlace> samples) {}

  KeyframeMarkers(Map<Chunk, BitSet> sampleRows) {
    sampleRows.forEach(
        (chunk, rows) ->
            samples
                .computeIfAbsent(chunk.schema().timelines(), unused -> new HashMap<>())
                .put(chunk, rows));
  }

  /** The samples that a marker refers to: usually one, or none if that sample was not offered. */
  List<RowPlace> samplesOf(Chunk markers, int row) {
    List<RowPlace> found = new ArrayList<>(1);
    for (Index index :
        indexes.computeIfAbsent(markers.schema().timelines(), unused -> index(markers))) {
      RowPlace sample = find(index, times(markers, row, index.timelines));
      if (sample != null) {
        found.add(sample);
      }
    }
    return found;
  }

  private List<Index> index(Chunk markers) {
    List<Index> made = new ArrayList<>();
    for (Map<Chunk, BitSet> alike : samples.values()) {
      List<String> shared = shared(markers, alike.keySet().iterator().next());
      if (!shared.isEmpty()) {
        NavigableMap<long[], RowPlace> sorted = new TreeMap<>(Arrays::compare);
        alike.forEach(
            (chunk, rows) ->
                rows.stream()
                    .forEach(
                        row ->
                            sorted.merge(
                                times(chunk, row, shared),
                                new RowPlace(chunk, row, 0),
                                (a, b) -> a.compare(b) <= 0 ? a : b)));
        made.add(new Index(shared, sorted));
      }
    }
    return made;
  }

  private static @Nullable RowPlace find(Index index, long[] marker) {
    int userTimes = (int) index.timelines.stream().filter(name -> !CLOCKS.contains(name)).count();
    long[] before = agreeing(index.samples.floorKey(marker), marker, userTimes);
    long[] after = agreeing(index.samples.ceilingKey(marker), marker, userTimes);
    if (after != null) {
      return index.samples.get(before != null ? before : after);
    }
    // Where only a clock tells samples apart, the marker may be for one that is still to come.
    boolean unique =
        before != null
            && userTimes > 0
            && agreeing(index.samples.lowerKey(before), marker, userTimes) == null;
    return unique ? index.samples.get(before) : null;
  }

  /**
   * Returns a sample's times if the first {@code count} of them equal the marker's, and otherwise
   * null.
   */
  private static long @Nullable [] agreeing(long @Nullable [] sample, long[] marker, int count) {
    return sample != null && Arrays.equals(sample, 0, count, marker, 0, count) ? sample : null;
  }

  /** Whether a marker is earlier than a sample; false if they share no timeline. */
  static boolean isBefore(Chunk markers, int row, RowPlace sample) {
    List<String> shared = shared(markers, sample.chunk());
    return Arrays.compare(times(markers, row, shared), times(sample.chunk(), sample.row(), shared))
        < 0;
  }

  /** The timelines that two chunks both have, with the clocks last. */
  private static List<String> shared(Chunk a, Chunk b) {
    return a.schema().timelines().stream()
        .map(Timeline::name)
        .filter(name -> b.times(name) != null)
        .sorted(Comparator.comparing(CLOCKS::contains))
        .toList();
  }

  private static long[] times(Chunk chunk, int row, List<String> timelines) {
    long[] times = new long[timelines.size()];
    Arrays.setAll(times, i -> requireNonNull(chunk.times(timelines.get(i))).at(row));
    return times;
  }
}

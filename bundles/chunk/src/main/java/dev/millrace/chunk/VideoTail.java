package dev.millrace.chunk;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.TypeKind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Picks the rows of a video stream that a decoder needs to show what follows them: per timeline,
 * the samples from the last keyframe on, and the markers that are still of use.
 *
 * <p>The last sample that {@code is_keyframe} marks, in its own row or {@link KeyframeMarkers in
 * another}, is that keyframe. Otherwise the samples' {@link Keyframes bytes} decide. If neither
 * shows one, the newest samples stay, since their markers may still come. For one thread.
 */
final class VideoTail {
  private static final String SAMPLE = "VideoStream:sample";
  private static final String IS_KEYFRAME = "VideoStream:is_keyframe";

  /** How many bytes of samples are kept from a stream in which no keyframe can be found. */
  private static final long MAX_UNSURE_BYTES = 32 << 20;

  /** Bounds the markers that are kept for samples which never come. */
  private static final int MAX_MARKERS = 1 << 16;

  /**
   * Where the kept samples begin on a timeline.
   *
   * @param isSettled false if samples that are older than all so far could move it
   */
  private record Start(RowPlace sample, boolean isKeyframe, boolean isSettled) {}

  /**
   * The samples and keyframes on one timeline. {@code flagged} is the latest keyframe by {@code
   * is_keyframe}, and {@code recognised} the latest by its bytes.
   */
  private static final class Axis {
    final List<Span> spans = new ArrayList<>();
    @Nullable RowPlace flagged;
    @Nullable RowPlace recognised;
    @Nullable Start start;
  }

  /** The samples of one chunk. */
  private record Span(RowPlace first, RowPlace last, long bytes) {}

  private final Predicate<String> counts;
  private final Map<String, Axis> axes = new HashMap<>();
  private final Map<Chunk, BitSet> samples = new LinkedHashMap<>();
  private final List<RowPlace> markers = new ArrayList<>();
  private final Map<Chunk, BitSet> offeredMarkers = new HashMap<>();

  /** The markers that stand for a sample at which some timeline starts. */
  private final Map<Chunk, BitSet> startMarkers = new HashMap<>();

  private long offers;
  private long offersAtLastSearch;

  VideoTail(Predicate<String> counts) {
    this.counts = counts;
  }

  static boolean hasSamples(ChunkSchema schema) {
    return !schema.isStatic() && schema.componentIndex(SAMPLE) >= 0;
  }

  static boolean hasFlags(ChunkSchema schema) {
    return !schema.isStatic() && schema.componentIndex(IS_KEYFRAME) >= 0;
  }

  /** Whether samples that end at this time could be among those to keep. */
  boolean needs(String timeline, long latest) {
    // A search looks at everything, so repeating it for each chunk would take quadratic time.
    if (offers > offersAtLastSearch + offersAtLastSearch / 4) {
      search();
    }
    Axis axis = axes.get(timeline);
    Start start = axis == null ? null : axis.start;
    return start == null || !start.isSettled || start.sample.time() <= latest;
  }

  /** Markers count in all of the chunk's rows, but only the given rows can be kept. */
  void offer(Chunk chunk, BitSet rows) {
    if (hasFlags(chunk.schema())) {
      offers++;
      offeredMarkers.put(chunk, rows);
      for (int row = 0; row < chunk.rowCount(); row++) {
        if (Boolean.TRUE.equals(flag(chunk, row)) && sample(chunk, row) == null) {
          markers.add(new RowPlace(chunk, row, 0));
        }
      }
    }
    if (hasSamples(chunk.schema())) {
      Column cells = chunk.cells(chunk.schema().componentIndex(SAMPLE));
      BitSet own = new BitSet();
      rows.stream().filter(row -> !cells.isNull(row)).forEach(own::set);
      if (!own.isEmpty()) {
        offerSamples(chunk, own);
      }
    }
  }

  private void offerSamples(Chunk chunk, BitSet rows) {
    offers++;
    samples.put(chunk, rows);
    long bytes = chunk.bytes(rows.nextSetBit(0), rows.length());
    for (Timeline timeline : chunk.schema().timelines()) {
      if (counts.test(timeline.name())) {
        Axis axis = axes.computeIfAbsent(timeline.name(), unused -> new Axis());
        TimeColumn times = chunk.times(timeline.name());
        List<RowPlace> places =
            rows.stream()
                .mapToObj(row -> RowPlace.of(chunk, row, times))
                .sorted(RowPlace::compare)
                .toList();
        axis.spans.add(new Span(places.get(0), places.get(places.size() - 1), bytes));
        axis.flagged = lastOf(places, axis.flagged, row -> Boolean.TRUE.equals(flag(chunk, row)));
        axis.recognised = lastOf(places, axis.recognised, row -> looksLikeKeyframe(chunk, row));
      }
    }
  }

  /** The latest of some sorted rows that passes a test, unless the one known is later. */
  private static @Nullable RowPlace lastOf(
      List<RowPlace> places, @Nullable RowPlace known, IntPredicate test) {
    for (int i = places.size() - 1; i >= 0; i--) {
      if (test.test(places.get(i).row())) {
        return places.get(i).later(known);
      }
    }
    return known;
  }

  private static @Nullable Cell cell(Chunk chunk, String component, int row) {
    int column = chunk.schema().componentIndex(component);
    Cell cell = column < 0 ? null : chunk.cell(column, row);
    return cell == null || cell.size() == 0 ? null : cell;
  }

  private static @Nullable Cell sample(Chunk chunk, int row) {
    return cell(chunk, SAMPLE, row);
  }

  private static @Nullable Object flag(Chunk chunk, int row) {
    Cell flag = cell(chunk, IS_KEYFRAME, row);
    return flag == null ? null : flag.get(0);
  }

  private static boolean looksLikeKeyframe(Chunk chunk, int row) {
    Cell sample = sample(chunk, row);
    if (sample == null
        || sample.instanceType().kind() != TypeKind.LIST
        || flag(chunk, row) != null) {
      return false;
    }
    Column blobs = sample.values();
    ByteBuffer bytes =
        blobs.child(0).getPlainBytes(blobs.start(sample.start()), blobs.end(sample.start()));
    return bytes != null && Keyframes.isKeyframe(bytes);
  }

  private void search() {
    offersAtLastSearch = offers;
    startMarkers.clear();
    Map<RowPlace, RowPlace> markerOf = new HashMap<>();
    if (!markers.isEmpty()) {
      KeyframeMarkers finder = new KeyframeMarkers(samples);
      for (RowPlace marker : markers) {
        finder
            .samplesOf(marker.chunk(), marker.row())
            .forEach(sample -> markerOf.merge(sample, marker, RowPlace::later));
      }
    }
    axes.forEach(
        (timeline, axis) -> {
          RowPlace marked = axis.flagged;
          for (RowPlace sample : markerOf.keySet()) {
            TimeColumn times = sample.chunk().times(timeline);
            if (times != null) {
              marked = RowPlace.of(sample.chunk(), sample.row(), times).later(marked);
            }
          }
          Start start = start(axis, marked);
          axis.start = start;
          RowPlace marker = markerOf.get(new RowPlace(start.sample.chunk(), start.sample.row(), 0));
          if (marker != null) {
            marker.addTo(startMarkers);
          }
        });
  }

  private Start start(Axis axis, @Nullable RowPlace marked) {
    axis.spans.sort(Comparator.comparing(Span::last, RowPlace::compare).reversed());
    RowPlace oldest = axis.spans.stream().map(Span::first).min(RowPlace::compare).orElseThrow();
    RowPlace unsure = startOfNewestBytes(axis.spans);
    RowPlace recognised = axis.recognised;
    // If the markers stop, the samples since the last one must not pile up without need.
    boolean markersStopped =
        recognised != null
            && unsure != null
            && (marked == null || (marked.compare(unsure) < 0 && marked.compare(recognised) < 0));
    if (!markersStopped && marked != null) {
      // A marker may turn out to stand for an older sample, until one is known that it does not.
      return new Start(marked, true, marked.equals(axis.flagged) || oldest.compare(marked) < 0);
    } else if (!markersStopped
        && markers.stream()
            .anyMatch(marker -> KeyframeMarkers.isBefore(marker.chunk(), marker.row(), oldest))) {
      return new Start(oldest, false, false);
    } else if (recognised != null) {
      return new Start(recognised, true, true);
    }
    return new Start(unsure != null ? unsure : oldest, false, unsure != null);
  }

  /** Where the newest {@link #MAX_UNSURE_BYTES} begin; null if there are not that many. */
  private static @Nullable RowPlace startOfNewestBytes(List<Span> newestFirst) {
    long bytes = 0;
    for (Span span : newestFirst) {
      bytes += span.bytes;
      if (bytes > MAX_UNSURE_BYTES) {
        return span.first;
      }
    }
    return null;
  }

  /** Adds the rows to keep to {@code kept}. */
  void addTo(Map<Chunk, BitSet> kept) {
    search();
    samples.forEach(
        (chunk, rows) ->
            axes.forEach(
                (timeline, axis) -> {
                  TimeColumn times = chunk.times(timeline);
                  if (times != null) {
                    rows.stream()
                        .mapToObj(row -> RowPlace.of(chunk, row, times))
                        .filter(place -> place.compare(requireNonNull(axis.start).sample) >= 0)
                        .forEach(place -> place.addTo(kept));
                  }
                }));
    markers.stream()
        .filter(marker -> isAmong(marker, offeredMarkers))
        .filter(marker -> isAmong(marker, startMarkers) || !isPast(marker))
        .sorted((a, b) -> b.compare(a))
        .limit(MAX_MARKERS)
        .forEach(marker -> marker.addTo(kept));
  }

  private static boolean isAmong(RowPlace place, Map<Chunk, BitSet> rows) {
    BitSet own = rows.get(place.chunk());
    return own != null && own.get(place.row());
  }

  /** Whether every timeline starts at a keyframe after the marker. */
  private boolean isPast(RowPlace marker) {
    return !axes.isEmpty()
        && axes.values().stream()
            .map(axis -> requireNonNull(axis.start))
            .allMatch(
                start ->
                    start.isKeyframe
                        && KeyframeMarkers.isBefore(marker.chunk(), marker.row(), start.sample));
  }
}

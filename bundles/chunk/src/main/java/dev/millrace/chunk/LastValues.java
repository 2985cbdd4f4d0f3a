package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.TypeKind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Picks, from some of one entity's rows, those that can stand for them all at any later time: per
 * timeline the last row of each component, Clears included, and the winning static rows. Rows that
 * name a {@code child_frame} count per frame, and video samples reach back to a keyframe.
 *
 * <p>Rows may be offered in any order. For one thread.
 */
public final class LastValues {

  private static final String SAMPLE = "VideoStream:sample";
  private static final String IS_KEYFRAME = "VideoStream:is_keyframe";

  /** So many bytes of samples without a keyframe are of a codec that is not known here. */
  private static final long MAX_BYTES_WITHOUT_KEYFRAME = 32 << 20;

  /** The timeline is null for static data, and the frame for a row that names none. */
  private record Slot(@Nullable String timeline, String component, @Nullable String frame) {}

  private record Place(Chunk chunk, int row, long time) {
    static Place of(Chunk chunk, int row, @Nullable TimeColumn times) {
      return new Place(chunk, row, times == null ? 0 : times.at(row));
    }

    int compare(Place other) {
      return time != other.time
          ? Long.compare(time, other.time)
          : chunk.compareRowIds(row, other.chunk, other.row);
    }

    Place later(Place other) {
      return compare(other) >= 0 ? this : other;
    }
  }

  private final @Nullable String onlyTimeline;
  private final Map<Slot, Place> last = new HashMap<>();
  private final Map<String, Place> keyframes = new HashMap<>();
  private final Map<Chunk, BitSet> samples = new LinkedHashMap<>();
  private long sampleBytes;

  /** For one timeline, or with null for all. */
  public LastValues(@Nullable String onlyTimeline) {
    this.onlyTimeline = onlyTimeline;
  }

  private boolean counts(String timeline) {
    return onlyTimeline == null || onlyTimeline.equals(timeline);
  }

  /** Whether a chunk that is not loaded yet could change the outcome. Newest first, few can. */
  public boolean needs(ChunkSchema schema, Function<String, @Nullable TimeRange> ranges) {
    if (schema.isStatic() || ChildFrames.column(schema) >= 0) {
      return true;
    }
    for (Timeline timeline : schema.timelines()) {
      TimeRange range = counts(timeline.name()) ? ranges.apply(timeline.name()) : null;
      if (range != null && needs(schema, timeline.name(), range.max())) {
        return true;
      }
    }
    return false;
  }

  private boolean needs(ChunkSchema schema, String timeline, long latest) {
    for (ComponentSpec component : schema.components()) {
      Place held = last.get(new Slot(timeline, component.name(), null));
      if (held == null || held.time <= latest) {
        return true;
      }
    }
    Place keyframe = keyframes.get(timeline);
    return schema.componentIndex(SAMPLE) >= 0
        && (keyframe == null ? sampleBytes <= MAX_BYTES_WITHOUT_KEYFRAME : keyframe.time <= latest);
  }

  /** Offers all of a chunk's rows. */
  public void offer(Chunk chunk) {
    BitSet rows = new BitSet();
    rows.set(0, chunk.rowCount());
    offer(chunk, rows);
  }

  /** Offers some rows of a chunk that was not offered before. */
  public void offer(Chunk chunk, BitSet rows) {
    Map<@Nullable String, BitSet> byFrame = ChildFrames.split(chunk, rows);
    if (chunk.isStatic()) {
      byFrame.forEach((frame, own) -> offerCells(chunk, own, null, frame));
    }
    for (Timeline timeline : chunk.schema().timelines()) {
      if (counts(timeline.name())) {
        byFrame.forEach((frame, own) -> offerCells(chunk, own, timeline.name(), frame));
      }
    }
    if (!chunk.isStatic() && chunk.schema().componentIndex(SAMPLE) >= 0) {
      offerSamples(chunk, rows);
    }
  }

  private void offerCells(
      Chunk chunk, BitSet rows, @Nullable String timeline, @Nullable String frame) {
    TimeColumn times = timeline == null ? null : chunk.times(timeline);
    for (int column = 0; column < chunk.schema().componentCount(); column++) {
      Column cells = chunk.cells(column);
      Place best = lastOf(chunk, rows, times, row -> !cells.isNull(row));
      if (best != null) {
        last.merge(
            new Slot(timeline, chunk.schema().components().get(column).name(), frame),
            best,
            Place::later);
      }
    }
  }

  private static @Nullable Place lastOf(
      Chunk chunk, BitSet rows, @Nullable TimeColumn times, IntPredicate test) {
    boolean sorted = chunk.isSortedByRowId() && (times == null || times.isSorted());
    Place best = null;
    for (int row = rows.length() - 1;
        row >= 0 && (best == null || !sorted);
        row = rows.previousSetBit(row - 1)) {
      if ((best == null || times == null || times.at(row) >= best.time) && test.test(row)) {
        Place place = Place.of(chunk, row, times);
        best = best == null ? place : best.later(place);
      }
    }
    return best;
  }

  private void offerSamples(Chunk chunk, BitSet rows) {
    samples.put(chunk, rows);
    sampleBytes += chunk.bytes();
    for (Timeline timeline : chunk.schema().timelines()) {
      Place found =
          counts(timeline.name())
              ? lastOf(chunk, rows, chunk.times(timeline.name()), row -> isKeyframe(chunk, row))
              : null;
      if (found != null) {
        keyframes.merge(timeline.name(), found, Place::later);
      }
    }
  }

  private static boolean isKeyframe(Chunk chunk, int row) {
    int flags = chunk.schema().componentIndex(IS_KEYFRAME);
    Cell flag = flags < 0 ? null : chunk.cell(flags, row);
    if (flag != null && flag.size() > 0) {
      return Boolean.TRUE.equals(flag.get(0));
    }
    Cell sample = chunk.cell(chunk.schema().componentIndex(SAMPLE), row);
    if (sample == null || sample.size() == 0 || sample.instanceType().kind() != TypeKind.LIST) {
      return false;
    }
    Column blobs = sample.values();
    ByteBuffer bytes =
        blobs.child(0).getPlainBytes(blobs.start(sample.start()), blobs.end(sample.start()));
    return bytes != null && Keyframes.isKeyframe(bytes);
  }

  /** The rows to keep, by the chunk that they were offered in. */
  public Map<Chunk, BitSet> rows() {
    Map<Chunk, BitSet> kept = new HashMap<>();
    for (Place place : last.values()) {
      kept.computeIfAbsent(place.chunk, unused -> new BitSet()).set(place.row);
    }
    samples.forEach(
        (chunk, rows) ->
            rows.stream()
                .filter(row -> isInLastGroup(chunk, row))
                .forEach(row -> kept.computeIfAbsent(chunk, unused -> new BitSet()).set(row)));
    return kept;
  }

  /** Where no keyframe has been seen, it may be among rows that are offered later, to another. */
  private boolean isInLastGroup(Chunk chunk, int row) {
    for (Timeline timeline : chunk.schema().timelines()) {
      Place keyframe = keyframes.get(timeline.name());
      if (counts(timeline.name())
          && (keyframe == null
              ? sampleBytes <= MAX_BYTES_WITHOUT_KEYFRAME
              : Place.of(chunk, row, chunk.times(timeline.name())).compare(keyframe) >= 0)) {
        return true;
      }
    }
    return false;
  }

  /** The rows to keep, as chunks that hold nothing else, in order of their first row's id. */
  public List<Chunk> chunks() {
    List<Chunk> chunks = new ArrayList<>();
    rows().forEach((chunk, rows) -> chunks.add(Chunks.filter(chunk, rows)));
    chunks.sort((a, b) -> a.compareRowIds(0, b, 0));
    return ChildFrames.joinStatic(chunks);
  }
}

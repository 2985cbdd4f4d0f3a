package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Selects the rows of one entity that must be kept so that queries at later times still give the
 * same answers when the other rows are removed. These are the last row of each component on each
 * timeline, including Clears, and the newest static cells. Transforms are kept for each {@link
 * ChildFrames child frame}, and video samples are kept back to the last keyframe.
 *
 * <p>Rows may be offered in any order. Only one thread may use an instance.
 */
public final class LastValues {
  /** The frame is null for a cell that belongs to the entity. */
  private record Slot(String timeline, String component, @Nullable String frame) {}

  /** Some cells of one static row. */
  private record Winner(RowPlace place, BitSet columns) {
    Winner later(Winner other) {
      return place.compare(other.place) >= 0 ? this : other;
    }
  }

  private final @Nullable String onlyTimeline;
  private final Map<Slot, RowPlace> last = new HashMap<>();
  private final Map<String, Winner> staticByComponent = new HashMap<>();
  private final Map<String, Winner> staticByFrame = new HashMap<>();
  private @Nullable VideoTail video;

  /** Considers only the named timeline, or all timelines if the name is null. */
  public LastValues(@Nullable String onlyTimeline) {
    this.onlyTimeline = onlyTimeline;
  }

  private boolean counts(String timeline) {
    return onlyTimeline == null || onlyTimeline.equals(timeline);
  }

  /**
   * Whether chunks of this schema say which video samples of other chunks are keyframes. A caller
   * that relies on {@link #needs} must offer such chunks first, whatever their timelines, even if
   * only with an empty set of rows.
   */
  public static boolean marksKeyframes(ChunkSchema schema) {
    return VideoTail.hasFlags(schema) && !VideoTail.hasSamples(schema);
  }

  /**
   * Whether a chunk with this schema and these ranges of time could change the result, and so has
   * to be loaded and offered. If chunks are offered newest first, few are needed.
   */
  public boolean needs(ChunkSchema schema, Function<String, @Nullable TimeRange> ranges) {
    if (schema.isStatic() || ChildFrames.column(schema) >= 0 || marksKeyframes(schema)) {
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
      RowPlace held = last.get(new Slot(timeline, component.name(), null));
      if (held == null || held.time() <= latest) {
        return true;
      }
    }
    return VideoTail.hasSamples(schema) && video().needs(timeline, latest);
  }

  private VideoTail video() {
    if (video == null) {
      video = new VideoTail(this::counts);
    }
    return video;
  }

  /** Offers all of a chunk's rows. */
  public void offer(Chunk chunk) {
    BitSet rows = new BitSet();
    rows.set(0, chunk.rowCount());
    offer(chunk, rows);
  }

  /** Offers some rows of a chunk that was not offered before. */
  public void offer(Chunk chunk, BitSet rows) {
    for (ChildFrames.Part part : ChildFrames.parts(chunk, rows)) {
      if (chunk.isStatic()) {
        offerStatic(chunk, part);
      }
      for (Timeline timeline : chunk.schema().timelines()) {
        if (counts(timeline.name())) {
          offerCells(chunk, part, timeline.name());
        }
      }
    }
    if (VideoTail.hasSamples(chunk.schema()) || VideoTail.hasFlags(chunk.schema())) {
      video().offer(chunk, rows);
    }
  }

  /** A static transform replaces the whole of its frame's earlier one, as in the store. */
  private void offerStatic(Chunk chunk, ChildFrames.Part part) {
    String frame = part.frame();
    if (frame != null) {
      RowPlace best = RowPlace.lastOf(chunk, part.rows(), null, row -> true);
      if (best != null) {
        staticByFrame.merge(frame, new Winner(best, part.columns()), Winner::later);
      }
      return;
    }
    for (int column : part.columns().stream().toArray()) {
      RowPlace best = lastCell(chunk, part.rows(), column, null);
      if (best != null) {
        BitSet only = new BitSet();
        only.set(column);
        staticByComponent.merge(nameOf(chunk, column), new Winner(best, only), Winner::later);
      }
    }
  }

  private void offerCells(Chunk chunk, ChildFrames.Part part, String timeline) {
    TimeColumn times = chunk.times(timeline);
    BitSet columns = part.columns();
    for (int column = columns.nextSetBit(0); column >= 0; column = columns.nextSetBit(column + 1)) {
      RowPlace best = lastCell(chunk, part.rows(), column, times);
      if (best != null) {
        last.merge(new Slot(timeline, nameOf(chunk, column), part.frame()), best, RowPlace::later);
      }
    }
  }

  private static String nameOf(Chunk chunk, int column) {
    return chunk.schema().components().get(column).name();
  }

  private static @Nullable RowPlace lastCell(
      Chunk chunk, BitSet rows, int column, @Nullable TimeColumn times) {
    Column cells = chunk.cells(column);
    return RowPlace.lastOf(chunk, rows, times, row -> !cells.isNull(row));
  }

  /** The rows to keep, by the chunk that they were offered in. */
  public Map<Chunk, BitSet> rows() {
    Map<Chunk, BitSet> kept = temporalRows();
    staticCells().keySet().forEach(place -> place.addTo(kept));
    return kept;
  }

  private Map<Chunk, BitSet> temporalRows() {
    Map<Chunk, BitSet> kept = new HashMap<>();
    last.values().forEach(place -> place.addTo(kept));
    if (video != null) {
      video.addTo(kept);
    }
    return kept;
  }

  /** The columns in which each static row wins. */
  private Map<RowPlace, BitSet> staticCells() {
    Map<RowPlace, BitSet> cells = new HashMap<>();
    for (Map<String, Winner> winners : List.of(staticByComponent, staticByFrame)) {
      for (Winner winner : winners.values()) {
        cells.computeIfAbsent(winner.place, unused -> new BitSet()).or(winner.columns);
      }
    }
    return cells;
  }

  /**
   * The rows to keep, as chunks that hold no other rows and no replaced static cells. The chunks
   * are in order of their first row's id, except that the {@link ChildFrames#joinStatic static
   * transforms} come last.
   */
  public List<Chunk> chunks() {
    List<Chunk> chunks = new ArrayList<>();
    Map<Chunk, BitSet> wholeRows = temporalRows();
    staticCells()
        .forEach(
            (place, columns) -> {
              Chunk chunk = place.chunk();
              if (IntStream.range(0, chunk.schema().componentCount())
                  .allMatch(
                      column -> columns.get(column) || chunk.cells(column).isNull(place.row()))) {
                place.addTo(wholeRows);
              } else {
                chunks.add(Chunks.slice(chunk.select(columns), place.row(), place.row() + 1));
              }
            });
    wholeRows.forEach((chunk, rows) -> chunks.add(Chunks.filter(chunk, rows)));
    chunks.sort((a, b) -> a.compareRowIds(0, b, 0));
    return ChildFrames.joinStatic(chunks);
  }
}

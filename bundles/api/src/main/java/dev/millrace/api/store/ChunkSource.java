package dev.millrace.api.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.ChildFrames;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.LastValues;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * An unchanging recording or blueprint, as queries and exports read it. It may be part of a {@link
 * Snapshot}, or a file that is read through its footer. Any number of threads may read a source.
 *
 * <p>These methods report what is stored. They do not apply Clears, or let static data hide
 * temporal data; queries do that. The default methods work from {@link #chunks} alone, and a source
 * that has an index overrides them.
 */
@ProviderType
public interface ChunkSource {
  StoreId id();

  /** The last store info that was sent for this recording or blueprint, or null if none was. */
  Message.@Nullable SetStoreInfo info();

  /** The message that activated this blueprint, or null if this is not an activated blueprint. */
  Message.@Nullable ActivateBlueprint activation();

  /** Says which rows this source once had and has no longer. */
  default Horizon horizon() {
    return Horizon.NONE;
  }

  /**
   * False if the source is known to have no Clear. A query then need not search each entity's
   * ancestors for Clears.
   */
  default boolean mayHaveClears() {
    return true;
  }

  /** The entities that have data, in no order. */
  List<EntityPath> entities();

  /** An entity's chunks, static and temporal. None, if the entity is unknown. */
  List<ChunkHandle> chunks(EntityPath entity);

  /**
   * The least and greatest time on each timeline. A name that was logged with several types is
   * there with each.
   */
  default SortedMap<Timeline, TimeRange> ranges() {
    SortedMap<Timeline, TimeRange> ranges = new TreeMap<>();
    for (EntityPath entity : entities()) {
      for (ChunkHandle chunk : chunks(entity)) {
        for (Timeline timeline : chunk.schema().timelines()) {
          ranges.merge(timeline, requireNonNull(chunk.range(timeline.name())), TimeRange::span);
        }
      }
    }
    return ranges;
  }

  /**
   * The timelines, sorted by name. If one name was logged with several types, only the first in the
   * order of {@link dev.millrace.chunk.TimeType} is listed.
   */
  default List<Timeline> timelines() {
    Set<String> names = new HashSet<>();
    return ranges().keySet().stream().filter(timeline -> names.add(timeline.name())).toList();
  }

  /**
   * Returns a component's static cell with the greatest row id, or null if there is none. Cells of
   * a transform that a newer transform of the same {@linkplain ChildFrames child frame} has
   * replaced do not count.
   */
  default @Nullable CellRef staticCell(EntityPath entity, String component) {
    List<ChunkHandle> holders = new ArrayList<>();
    boolean namesFrames = false;
    for (ChunkHandle handle : chunks(entity)) {
      if (handle.schema().isStatic() && handle.schema().componentIndex(component) >= 0) {
        holders.add(handle);
        namesFrames |= ChildFrames.column(handle.schema()) >= 0;
      }
    }
    CellRef best = null;
    if (namesFrames) {
      LastValues winners = new LastValues(null);
      for (ChunkHandle handle : chunks(entity)) {
        ChunkSchema schema = handle.schema();
        if (schema.isStatic()
            && (schema.componentIndex(component) >= 0 || ChildFrames.column(schema) >= 0)) {
          winners.offer(handle.load());
        }
      }
      for (Chunk chunk : winners.chunks()) {
        best = lastCell(chunk, component, best);
      }
    } else {
      for (ChunkHandle handle : holders) {
        best = lastCell(handle.load(), component, best);
      }
    }
    return best;
  }

  private static @Nullable CellRef lastCell(
      Chunk chunk, String component, @Nullable CellRef known) {
    CellRef best = known;
    int column = chunk.schema().componentIndex(component);
    for (int row = 0; column >= 0 && row < chunk.rowCount(); row++) {
      if (!chunk.cells(column).isNull(row)) {
        best = CellRef.later(best, new CellRef(chunk, row, column), "");
      }
    }
    return best;
  }

  /**
   * Returns the temporal cell with the greatest (time, row id) at or before a time, or null if
   * there is none.
   */
  default @Nullable CellRef latestCell(
      EntityPath entity, String component, String timeline, long time) {
    record Candidate(ChunkHandle handle, long latest) {}
    List<Candidate> candidates = new ArrayList<>();
    for (ChunkHandle handle : chunks(entity)) {
      TimeRange range = handle.range(timeline);
      if (range != null && range.min() <= time && handle.schema().componentIndex(component) >= 0) {
        candidates.add(new Candidate(handle, Math.min(time, range.max())));
      }
    }
    candidates.sort(Comparator.comparingLong(Candidate::latest).reversed());
    CellRef best = null;
    for (Candidate candidate : candidates) {
      if (best != null && best.time(timeline) > candidate.latest()) {
        break;
      }
      CellRef found = ChunkRun.latestIn(candidate.handle().load(), component, timeline, time);
      best = CellRef.later(best, found, timeline);
    }
    return best;
  }

  /** All of an entity's rows within a range of time, as sorted runs that may overlap each other. */
  default List<RowRun> runs(EntityPath entity, String timeline, TimeRange range) {
    List<RowRun> runs = new ArrayList<>();
    for (ChunkHandle handle : chunks(entity)) {
      TimeRange covered = handle.range(timeline);
      if (covered != null && covered.overlaps(range)) {
        runs.add(new ChunkRun(handle, timeline, range));
      }
    }
    return runs;
  }
}

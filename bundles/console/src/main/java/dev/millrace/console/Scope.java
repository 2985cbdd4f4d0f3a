package dev.millrace.console;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.subscriber.series.LogText;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Sums up an entity and its descendants from the descriptions of their chunks, without loading any.
 */
final class Scope {
  private static final int MAX_LISTED = 1000;

  /** The chunks that are not static. */
  final List<ChunkHandle> chunks = new ArrayList<>();

  /** The first of the entities that have scalars, which are {@link #scalarEntities} in all. */
  final FirstPaths withScalars = new FirstPaths(MAX_LISTED);

  final List<EntityPath> withText = new ArrayList<>();

  /** The range of time on each timeline that has rows, by the timeline's name. */
  final SortedMap<String, TimeRange> times = new TreeMap<>();

  int entities;
  int scalarEntities;

  private final EntityPath root;

  Scope(EntityPath root) {
    this.root = root;
  }

  /** Takes in one entity of the recording, and ignores it unless it lies within the root. */
  void add(EntityPath entity, List<ChunkHandle> own) {
    if (!entity.isWithin(root)) {
      return;
    }
    boolean scalars = false;
    boolean text = false;
    for (ChunkHandle chunk : own) {
      text |= chunk.schema().componentIndex(LogText.TEXT) >= 0;
      if (!chunk.schema().isStatic()) {
        chunks.add(chunk);
        scalars |= chunk.schema().componentIndex(ScalarsView.COMPONENT) >= 0;
      }
      for (Timeline timeline : chunk.schema().timelines()) {
        TimeRange range = chunk.range(timeline.name());
        if (range != null) {
          times.merge(timeline.name(), range, TimeRange::span);
        }
      }
    }
    entities++;
    scalarEntities += scalars ? 1 : 0;
    if (scalars) {
      withScalars.add(entity);
    }
    if (text) {
      withText.add(entity);
    }
  }
}

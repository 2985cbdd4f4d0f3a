package dev.millrace.console;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.subscriber.series.LogText;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What lies at and beneath one entity, as far as the descriptions of its chunks tell. It is
 * gathered in one pass, since there may be 100,000 entities.
 */
final class Scope {
  private static final int MAX_LISTED = 1000;

  /** Those that are not static. */
  final List<ChunkHandle> chunks = new ArrayList<>();

  /** The first of the entities that have scalars, which are {@link #scalarEntities} in all. */
  final NavigableSet<EntityPath> withScalars = new TreeSet<>();

  final List<EntityPath> withText = new ArrayList<>();

  /** By the name of each timeline on which it has rows. */
  final SortedMap<String, TimeRange> times = new TreeMap<>();

  int entities;
  int scalarEntities;

  Scope(ChunkSource recording, EntityPath root) {
    for (EntityPath entity : recording.entities()) {
      if (entity.isWithin(root)) {
        add(entity, recording.chunks(entity));
      }
    }
  }

  private void add(EntityPath entity, List<ChunkHandle> own) {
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
    if (scalars
        && (withScalars.size() < MAX_LISTED || entity.compareTo(withScalars.last()) < 0)
        && withScalars.add(entity)
        && withScalars.size() > MAX_LISTED) {
      withScalars.pollLast();
    }
    if (text) {
      withText.add(entity);
    }
  }
}

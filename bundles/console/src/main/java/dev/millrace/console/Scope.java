package dev.millrace.console;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.subscriber.series.LogText;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What lies at and beneath one entity, as far as the descriptions of its chunks tell. */
final class Scope {
  final List<EntityPath> entities;
  final List<EntityPath> withScalars = new ArrayList<>();
  final List<EntityPath> withText = new ArrayList<>();

  /** By the name of each timeline on which it has rows. */
  final SortedMap<String, TimeRange> times = new TreeMap<>();

  Scope(ChunkSource recording, EntityPath root) {
    entities =
        recording.entities().stream().filter(entity -> entity.isWithin(root)).sorted().toList();
    for (EntityPath entity : entities) {
      boolean scalars = false;
      boolean text = false;
      for (ChunkHandle chunk : recording.chunks(entity)) {
        scalars |=
            !chunk.schema().isStatic() && chunk.schema().componentIndex(ScalarsView.COMPONENT) >= 0;
        text |= chunk.schema().componentIndex(LogText.TEXT) >= 0;
        for (Timeline timeline : chunk.schema().timelines()) {
          TimeRange range = chunk.range(timeline.name());
          if (range != null) {
            times.merge(timeline.name(), range, TimeRange::span);
          }
        }
      }
      if (scalars) {
        withScalars.add(entity);
      }
      if (text) {
        withText.add(entity);
      }
    }
  }
}

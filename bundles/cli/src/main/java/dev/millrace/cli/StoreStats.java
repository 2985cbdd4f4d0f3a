package dev.millrace.cli;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.internal.query.EntityRows;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Counts one store's data per entity, timeline and component. Bytes are those of Arrow buffers. */
final class StoreStats {
  static final class EntityCounts {
    long rows;
    long staticRows;
    long chunks;
    long bytes;
  }

  static final class TimelineCounts {
    long rows;
    TimeRange range = new TimeRange(Long.MAX_VALUE, Long.MIN_VALUE);
  }

  static final class ComponentCounts {
    final SortedSet<String> types = new TreeSet<>();
    final Set<EntityPath> entities = new HashSet<>();
    long cells;
    long bytes;
  }

  final StoreId id;
  final SortedMap<EntityPath, EntityCounts> entities = new TreeMap<>();
  final SortedMap<Timeline, TimelineCounts> timelines = new TreeMap<>();
  final SortedMap<String, ComponentCounts> components = new TreeMap<>();

  StoreStats(ChunkSource store) {
    this.id = store.id();
    for (EntityPath entity : store.entities()) {
      EntityCounts counts = new EntityCounts();
      entities.put(entity, counts);
      EntityRows.all(store, entity, chunk -> add(chunk, counts));
    }
  }

  long rows() {
    return entities.values().stream().mapToLong(counts -> counts.rows).sum();
  }

  private void add(Chunk chunk, EntityCounts entity) {
    entity.rows += chunk.rowCount();
    entity.staticRows += chunk.isStatic() ? chunk.rowCount() : 0;
    entity.chunks++;
    entity.bytes += chunk.bytes();
    for (int i = 0; i < chunk.schema().timelineCount(); i++) {
      TimelineCounts counts =
          timelines.computeIfAbsent(
              chunk.schema().timelines().get(i), unused -> new TimelineCounts());
      counts.rows += chunk.rowCount();
      counts.range = counts.range.span(chunk.times(i).range());
    }
    for (int i = 0; i < chunk.schema().componentCount(); i++) {
      ComponentSpec spec = chunk.schema().components().get(i);
      ComponentCounts counts =
          components.computeIfAbsent(spec.name(), unused -> new ComponentCounts());
      counts.types.add(spec.type().element().toString());
      counts.entities.add(chunk.entity());
      counts.cells += chunk.rowCount() - chunk.cells(i).nullCount();
      counts.bytes += chunk.cells(i).bytes(0, chunk.rowCount());
    }
  }
}

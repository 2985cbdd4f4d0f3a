package dev.millrace.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Works out a query's columns, and the entities that it has to scan. */
final class DataframePlan {
  /** About the heap that a query takes for each of its columns, until its schema has been sent. */
  private static final long COLUMN_BYTES = 2500;

  final List<Timeline> timelines;
  final List<Series> series = new ArrayList<>();
  final Map<EntityPath, PathState> paths = new LinkedHashMap<>();

  private final ChunkSource source;
  private final Map<String, Series> byName = new LinkedHashMap<>();

  DataframePlan(ChunkSource source, DataframeQuery query) {
    boolean onlyStatic = query.index == null;
    this.source = source;
    this.timelines = onlyStatic ? List.of() : source.timelines();
    for (EntityPath entity :
        source.entities().stream()
            .filter(one -> query.contents.matches(one) || query.included.contains(one))
            .sorted()
            .toList()) {
      PathState path = path(entity);
      addSeries(path, onlyStatic, query.emptyColumns);
      for (EntityPath above = entity; above != null; above = above.parent()) {
        PathState clearing = path(above);
        if (clearing.hasClears) {
          path.clearedBy.add(clearing);
          if (!above.equals(entity)) {
            clearing.descendants.add(path);
          }
        }
      }
    }
  }

  private PathState path(EntityPath entity) {
    return paths.computeIfAbsent(entity, unused -> new PathState(source, entity));
  }

  private void addSeries(PathState path, boolean onlyStatic, boolean emptyColumns) {
    Map<String, ComponentSpec> components = new HashMap<>();
    Set<String> withValues = new HashSet<>();
    for (ChunkHandle handle : source.chunks(path.entity)) {
      if (!onlyStatic || handle.schema().isStatic()) {

        for (ComponentSpec component : handle.schema().components()) {
          components.merge(component.name(), component, DataframePlan::either);
          if (!emptyColumns
              && !withValues.contains(component.name())
              && handle.hasValues(component.name())) {
            withValues.add(component.name());
          }
        }
      }
    }
    if (source instanceof Reading reading) {
      reading.reserve(COLUMN_BYTES * components.size());
    }
    for (ComponentSpec component :
        components.values().stream()
            .sorted(Comparator.comparing(ComponentSpec::descriptor))
            .toList()) {
      Series added =
          new Series(
              source, path, component, emptyColumns || withValues.contains(component.name()));
      path.series.put(component.name(), added);
      series.add(added);
      byName.put(added.column.name(), added);
    }
  }

  /** Picks among the forms in which one component was logged, whichever came first. */
  private static ComponentSpec either(ComponentSpec a, ComponentSpec b) {
    int order = a.descriptor().compareTo(b.descriptor());
    if (order == 0 && !a.type().equals(b.type())) {
      order = a.type().toString().compareTo(b.type().toString());
    }
    return order <= 0 ? a : b;
  }

  List<DataframeColumn> defaultColumns() {
    List<DataframeColumn> columns = new ArrayList<>();
    timelines.forEach(timeline -> columns.add(new DataframeColumn.Times(timeline)));
    series.stream().filter(one -> one.shown).forEach(one -> columns.add(one.column));
    return columns;
  }

  DataframeColumn column(String name) {
    for (Timeline timeline : timelines) {
      if (timeline.name().equals(name)) {
        return new DataframeColumn.Times(timeline);
      }
    }
    return series(name, timelines.stream().map(Timeline::name).toList()).column;
  }

  /** Finds a series by its column's name, in which the path may be written loosely. */
  Series series(String name, List<String> otherColumns) {
    Series found = byName.get(name);
    for (int colon = name.indexOf(':');
        found == null && colon >= 0;
        colon = name.indexOf(':', colon + 1)) {
      PathState path = paths.get(EntityPath.parse(name.substring(0, colon)));
      found = path == null ? null : path.series.get(name.substring(colon + 1));
    }
    if (found == null) {
      found =
          series.stream()
              .filter(one -> readable(one).equals(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      new QueryException(
                          "column",
                          name,
                          Stream.concat(
                                  otherColumns.stream(),
                                  series.stream().map(DataframePlan::readable))
                              .toList()));
    }
    return found;
  }

  private static String readable(Series one) {
    return one.column
        .name()
        .replace(one.column.entity().toString(), one.column.entity().readable());
  }

  Series series(DataframeColumn.Cells column) {
    return requireNonNull(path(column.entity()).series.get(column.component().name()));
  }
}

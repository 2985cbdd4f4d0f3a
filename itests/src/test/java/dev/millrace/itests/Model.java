package dev.millrace.itests;

import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Rerun's query semantics over a plain list of rows, with no regard for speed. */
final class Model {
  private static final String CLEAR = RandomLog.CLEAR.name();

  /** A cell, or a Clear standing in for one. */
  record Fact(Row row, List<Object> value) {
    boolean isStatic() {
      return row.times().isEmpty();
    }
  }

  record Key(EntityPath entity, ComponentDescriptor descriptor) {
    String name() {
      return entity + ":" + descriptor.component();
    }
  }

  /** What a dataframe query asks. The lists and the column may be null. */
  record Request(
      Timeline index,
      Set<EntityPath> entities,
      TimeRange range,
      List<Long> at,
      boolean fill,
      boolean allRows,
      Key notNull) {}

  private final Map<Key, List<Fact>> facts =
      new TreeMap<>(Comparator.comparing(Key::entity).thenComparing(Key::descriptor));
  private final Map<String, List<Fact>> byName = new HashMap<>();
  private final SortedSet<Timeline> timelines = new TreeSet<>();

  Model(List<RandomLog.Logged> log) {
    for (RandomLog.Logged logged : log) {
      timelines.addAll(logged.row().times().keySet());
      logged
          .row()
          .cells()
          .forEach(
              (name, cell) ->
                  facts
                      .computeIfAbsent(new Key(logged.entity(), name), unused -> new ArrayList<>())
                      .add(new Fact(logged.row(), cell.toList())));
    }
    Map<List<Object>, RowId> winners = new HashMap<>();
    facts.forEach(
        (key, all) ->
            all.stream()
                .filter(Fact::isStatic)
                .forEach(
                    fact ->
                        winners.merge(
                            slot(key, fact),
                            fact.row.id(),
                            (a, b) -> Collections.max(List.of(a, b)))));
    facts.forEach(
        (key, all) -> {
          all.removeIf(
              fact -> fact.isStatic() && !fact.row.id().equals(winners.get(slot(key, fact))));
          Optional<Fact> winner =
              all.stream().filter(Fact::isStatic).max(Comparator.comparing(fact -> fact.row.id()));
          byName.put(key.name(), winner.map(List::of).orElse(all));
        });
  }

  /**
   * A static cell is replaced by a later one of its component, or a later transform of its frame.
   */
  private static List<Object> slot(Key key, Fact fact) {
    String frame = frameOf(fact.row, key.descriptor);
    return List.of(key.entity, frame != null ? frame : key.descriptor);
  }

  /** The archetype and child frame that a cell belongs to; null if it belongs to its entity. */
  static String frameOf(Row row, ComponentDescriptor component) {
    for (List<ComponentSpec> transform : RandomLog.TRANSFORMS) {
      Cell frame = row.cells().get(transform.get(0).descriptor());
      if (frame != null && transform.stream().anyMatch(own -> own.descriptor().equals(component))) {
        return component.archetype() + " " + frame.get(0);
      }
    }
    return null;
  }

  /** Every cell that a store keeps, in the form of {@link Recordings#cells}. */
  List<String> cells() {
    return Recordings.cells(
        facts.entrySet().stream()
            .flatMap(
                entry ->
                    entry.getValue().stream()
                        .map(
                            fact -> {
                              ComponentDescriptor name = entry.getKey().descriptor;
                              Row row =
                                  new Row(
                                      fact.row.id(),
                                      fact.row.times(),
                                      Map.of(name, fact.row.cells().get(name)));
                              return Chunk.builder(entry.getKey().entity).add(row).build();
                            })));
  }

  private static Comparator<Fact> order(Timeline timeline) {
    return Comparator.comparing(Fact::isStatic)
        .thenComparing(fact -> fact.row.times().getOrDefault(timeline, 0L))
        .thenComparing(fact -> fact.row.id());
  }

  List<Fact> range(EntityPath entity, String component, Timeline timeline, TimeRange range) {
    return byName.getOrDefault(entity + ":" + component, List.of()).stream()
        .filter(
            fact ->
                fact.isStatic()
                    || (fact.row.times().containsKey(timeline)
                        && range.contains(fact.row.times().get(timeline))))
        .sorted(order(timeline))
        .toList();
  }

  /** The value in force after the row {@code upTo} at that time. */
  Fact latestAt(EntityPath entity, String component, Timeline timeline, long time, RowId upTo) {
    Fact found = stored(entity, component, timeline, time, upTo);
    for (EntityPath path = entity;
        path != null && found != null && !component.equals(CLEAR);
        path = path.parent()) {
      Fact clear = stored(path, CLEAR, timeline, time, upTo);
      if (clear != null
          && reaches(clear, path, entity)
          && order(timeline).compare(found, clear) <= 0) {
        return null;
      }
    }
    return found;
  }

  private static boolean reaches(Fact clear, EntityPath path, EntityPath entity) {
    return path.equals(entity) || clear.value.equals(List.of(true));
  }

  private Fact stored(
      EntityPath entity, String component, Timeline timeline, long time, RowId upTo) {
    return byName.getOrDefault(entity + ":" + component, List.of()).stream()
        .filter(
            fact -> {
              long at = fact.row.times().getOrDefault(timeline, Long.MAX_VALUE);
              return fact.isStatic()
                  || at < time
                  || (at == time && (upTo == null || fact.row.id().compareTo(upTo) <= 0));
            })
        .max(order(timeline))
        .orElse(null);
  }

  /** The default component columns. */
  List<Key> columns(Set<EntityPath> entities) {
    return facts.keySet().stream()
        .filter(key -> entities.contains(key.entity) && !key.descriptor.component().equals(CLEAR))
        .filter(key -> facts.get(key).stream().anyMatch(fact -> !fact.value.isEmpty()))
        .toList();
  }

  /** A column's temporal cells, and after them the Clears that count as its empty ones. */
  private List<Fact> events(Key key, Timeline index, TimeRange range) {
    List<Fact> events =
        new ArrayList<>(range(key.entity, key.descriptor.component(), index, range));
    for (EntityPath path = key.entity; path != null; path = path.parent()) {
      for (Fact clear : range(path, CLEAR, index, range)) {
        if (reaches(clear, path, key.entity)) {
          events.add(new Fact(clear.row, List.of()));
        }
      }
    }
    events.removeIf(Fact::isStatic);
    events.sort(order(index));
    return events;
  }

  /** Each row by column name. */
  List<Map<String, Object>> dataframe(Request request) {
    record Slot(long time, RowId id) {}
    List<Key> columns = columns(request.entities);
    Map<Slot, Map<Key, Fact>> slots =
        new TreeMap<>(
            Comparator.comparing(Slot::time)
                .thenComparing(Slot::id, Comparator.nullsLast(Comparator.naturalOrder())));
    for (Key key : columns) {
      for (Fact event :
          events(key, request.index, request.at == null ? request.range : TimeRange.ALL)) {
        long time = event.row.times().get(request.index);
        if (request.at == null || request.at.contains(time)) {
          slots
              .computeIfAbsent(
                  new Slot(time, request.allRows ? event.row.id() : null),
                  unused -> new HashMap<>())
              .put(key, event);
        }
      }
    }
    if (request.at != null) {
      request.at.stream()
          .filter(time -> slots.keySet().stream().noneMatch(slot -> slot.time == time))
          .forEach(time -> slots.put(new Slot(time, null), Map.of()));
    } else if (request.notNull != null) {
      slots
          .values()
          .removeIf(cells -> isStatic(request.notNull) || !cells.containsKey(request.notNull));
    }
    List<Map<String, Object>> rows = new ArrayList<>();
    slots.forEach(
        (slot, logged) -> {
          Map<String, Object> row = new LinkedHashMap<>();
          timelines.forEach(timeline -> row.put(timeline.name(), null));
          for (Key key : columns) {
            Fact fact = logged.get(key);
            if (isStatic(key) || (fact == null && request.fill)) {
              fact =
                  latestAt(
                      key.entity, key.descriptor.component(), request.index, slot.time, slot.id);
            }
            row.put(key.name(), fact == null ? null : fact.value);
            if (fact != null) {
              fact.row
                  .times()
                  .forEach(
                      (timeline, time) ->
                          row.merge(timeline.name(), time, (a, b) -> Math.max((Long) a, (Long) b)));
            }
          }
          row.put(request.index.name(), slot.time);
          rows.add(row);
        });
    return rows;
  }

  private boolean isStatic(Key key) {
    return byName.get(key.name()).get(0).isStatic();
  }
}

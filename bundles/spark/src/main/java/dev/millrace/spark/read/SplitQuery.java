package dev.millrace.spark.read;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.internal.query.ColumnKey;
import dev.millrace.query.DataframeQuery;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the query for one split. The query skips the entities that cannot affect the rows and
 * columns that Spark asked for.
 */
final class SplitQuery {
  private final Request request;
  private final ReadOptions options;
  private final Split split;
  private final ChunkSource source;
  private final EntityFilter contents;
  private final Set<ColumnKey> wanted;

  /** The columns of each entity in the contents, as the wide form has them. */
  private final Map<EntityPath, Set<ColumnKey>> columns = new HashMap<>();

  private final Set<ColumnKey> statics = new HashSet<>();

  SplitQuery(Request request, Split split, ChunkSource source) {
    this.request = request;
    this.options = request.options();
    this.split = split;
    this.source = source;
    this.contents = EntityFilter.parse(options.contents());
    this.wanted = request.columns().stream().map(Columns.Output::key).collect(Collectors.toSet());
    source.entities().stream().filter(contents::matches).forEach(this::addColumns);
  }

  private void addColumns(EntityPath entity) {
    Set<ColumnKey> own = new HashSet<>();
    source.chunks(entity).stream()
        .map(ChunkHandle::schema)
        .distinct()
        .filter(schema -> options.index() != null || schema.isStatic())
        .forEach(
            schema -> {
              for (ComponentSpec component : schema.components()) {
                ColumnKey key = ColumnKey.cells(entity, component.name(), false);
                own.add(key);
                if (schema.isStatic()) {
                  statics.add(key);
                }
              }
            });
    columns.put(entity, own);
  }

  /** Starts the query. Returns null if the split is known to have no rows. */
  @Nullable TableReader start() {
    String index = options.index();
    ColumnKey notNull = index == null || !request.at().isEmpty() ? null : request.notNull();
    List<String> timelines =
        index == null
            ? List.of()
            : source.timelines().stream()
                .map(Timeline::name)
                .filter(name -> name.equals(index) || wanted.contains(ColumnKey.time(name)))
                .toList();
    if ((index != null && !timelines.contains(index))
        || (notNull != null && columns.values().stream().noneMatch(own -> own.contains(notNull)))) {
      return null;
    }
    DataframeQuery query =
        (index == null ? DataframeQuery.ofStatic() : DataframeQuery.on(index))
            .contents(contents)
            .withEmptyColumns()
            .range(new TimeRange(split.from(), split.to()));
    query = request.at().isEmpty() ? query : query.at(request.at());
    query = options.fill() ? query.fillLatestAt() : query;
    query = options.allRows() ? query.allRows() : query;
    query = notNull == null ? query : query.notNull(notNull.columnName());
    return options.isLong() ? inLongForm(query, notNull) : inWideForm(query, notNull, timelines);
  }

  private Set<EntityPath> entitiesWith(Predicate<ColumnKey> test) {
    return columns.keySet().stream()
        .filter(entity -> columns.getOrDefault(entity, Set.of()).stream().anyMatch(test))
        .collect(Collectors.toSet());
  }

  private TableReader inWideForm(
      DataframeQuery query, @Nullable ColumnKey notNull, List<String> timelines) {
    Set<EntityPath> read = entitiesWith(key -> wanted.contains(key) || key.equals(notNull));
    boolean rowsAreKnown =
        options.index() == null
            || notNull != null
            || (!request.at().isEmpty() && !options.allRows())
            || (!options.fill() && !statics.containsAll(request.filters().required()));
    // A row's times on other timelines depend on all of its cells, so no entity can be skipped.
    ChunkSource narrowed =
        timelines.size() > 1
            ? new Narrowed(source, columns.keySet())
            : rowsAreKnown
                ? new Narrowed(source, read)
                : options.allRows()
                    ? new Narrowed(source, columns.keySet())
                    : new TimesOfOthers(source, columns.keySet(), read);
    return query
        .select(
            Stream.concat(
                    timelines.stream(),
                    columns.values().stream()
                        .flatMap(Set::stream)
                        .filter(wanted::contains)
                        .map(ColumnKey::columnName))
                .toList())
        .table(narrowed);
  }

  private TableReader inLongForm(DataframeQuery query, @Nullable ColumnKey notNull) {
    List<String> required = request.filters().required().stream().map(ColumnKey::name).toList();
    Set<EntityPath> read =
        new HashSet<>(
            entitiesWith(key -> required.isEmpty() || key.name().equals(required.get(0))));
    read.removeIf(entity -> !request.filters().mayPass(split.recording(), entity));
    read.addAll(entitiesWith(key -> key.equals(notNull)));
    // With filling, an entity gets a row at every time of any entity, and static data gets one at
    // the first such time. Both cases need the times of all entities.
    boolean hasStatic = !Collections.disjoint(read, entitiesWith(statics::contains));
    boolean begun =
        hasStatic
            && split.from() > request.from()
            && query.range(new TimeRange(request.from(), split.from() - 1)).run(source).next();
    return (begun ? query.continuing() : query)
        .inLongForm()
        .table(new Narrowed(source, options.fill() || hasStatic ? columns.keySet() : read));
  }
}

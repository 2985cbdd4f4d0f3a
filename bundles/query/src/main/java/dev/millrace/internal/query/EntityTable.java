package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.RowRun;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.Span;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entity of several recordings as a table with a row for each logged row, on whatever
 * timelines, and short names for its components.
 */
final class EntityTable {
  private final QueryRequest request;
  private final String path;
  private final UnaryOperator<DataframeQuery> tuning;
  private final Set<String> timelinesSeen = new TreeSet<>();
  private boolean found;

  /** The columns that are read. */
  private Set<ColumnKey> wanted = Set.of();

  private EntityTable(QueryRequest request, UnaryOperator<DataframeQuery> tuning) {
    this.request = request;
    this.path = requireNonNull(request.entity());
    this.tuning = tuning;
  }

  static QueryResult of(
      QueryRequest request,
      List<StoreId> stores,
      Function<StoreId, @Nullable Reading> opener,
      UnaryOperator<DataframeQuery> tuning) {
    if (!request.equals(request.forEntity(requireNonNull(request.entity()), request.select()))) {
      throw new QueryException(
          "‹entity› goes only with a choice of recordings, a range on an ‹index›, and ‹select›");
    } else if (request.index() == null && !request.span().equals(Span.ALL)) {
      throw new QueryException("a range needs ‹index›, the timeline that it is on");
    }
    EntityTable entity = new EntityTable(request, tuning);
    Stacked table = new Stacked(stores, opener, entity::parts, "", true);
    if (!entity.found) {
      throw new UnknownNameException(UnknownNameException.ENTITY + entity.path + "'");
    } else if (request.index() != null
        && !entity.timelinesSeen.isEmpty()
        && !entity.timelinesSeen.contains(request.index())) {
      throw new QueryException("timeline", request.index(), List.copyOf(entity.timelinesSeen));
    }
    entity.name(table);
    return Reshaped.withBinary(table);
  }

  private void name(Stacked table) {
    table.columns.sort(
        Comparator.comparing((StackedColumn column) -> column.key.kind())
            .thenComparing(column -> column.key.name()));
    Map<String, Long> uses =
        Stream.concat(table.idColumns.stream(), table.columns.stream().map(column -> column.key))
            .distinct()
            .collect(
                Collectors.groupingBy(
                    key -> shortName(key).toLowerCase(Locale.ROOT), Collectors.counting()));
    for (StackedColumn column : table.columns) {
      column.name =
          uses.getOrDefault(shortName(column.key).toLowerCase(Locale.ROOT), 0L) > 1
              ? column.key.name()
              : shortName(column.key);
      column.widenHalfFloats();
    }
    table.settleNames();
    List<String> names = table.schema().fields().stream().map(Field::name).toList();
    for (String name : request.select()) {
      if (!names.contains(name)) {
        throw new QueryException("column", name, names);
      }
    }
    if (!request.select().isEmpty()) {
      table.columns.removeIf(column -> !request.select().contains(column.name));
      table.idColumns.removeIf(id -> !request.select().contains(id.name()));
    }
    wanted = table.columns.stream().map(column -> column.key).collect(Collectors.toSet());
  }

  private static String shortName(ColumnKey key) {
    String field = key.name().substring(key.name().lastIndexOf(':') + 1);
    return key.kind() != ColumnKey.Kind.CELLS || field.isEmpty() ? key.name() : field;
  }

  /**
   * The rows that are on the same timelines make one query. Static data repeats on each row, or has
   * one row if there is nothing else.
   */
  private List<QueryResult> parts(Reading recording, boolean forRows) {
    EntityPath entity = Picks.entity(recording, path);
    if (entity == null) {
      return List.of();
    }
    found = true;
    List<ChunkHandle> all = recording.chunks(entity);
    Set<List<Timeline>> groups = new LinkedHashSet<>();
    all.stream()
        .map(ChunkHandle::schema)
        .filter(schema -> !schema.isStatic())
        .forEach(schema -> groups.add(schema.timelines()));
    List<QueryResult> parts = new ArrayList<>();
    for (List<Timeline> timelines : groups.isEmpty() ? Set.of(List.<Timeline>of()) : groups) {
      timelines.forEach(timeline -> timelinesSeen.add(timeline.name()));
      Timeline index =
          timelines.stream()
              .filter(
                  timeline -> request.index() == null || timeline.name().equals(request.index()))
              .findFirst()
              .orElse(null);
      if (index != null || timelines.isEmpty()) {
        ChunkSource some =
            new Rows(
                recording,
                entity,
                timelines,
                all.stream()
                    .filter(
                        chunk ->
                            chunk.schema().isStatic()
                                || chunk.schema().timelines().equals(timelines))
                    .toList());
        DataframeQuery query =
            (index == null
                    ? DataframeQuery.ofStatic()
                    : DataframeQuery.on(index.name())
                        .allRows()
                        .range(new TimeReader(index, recording).range(request.span())))
                .including(Set.of(entity))
                .select(columns(some, entity, index, forRows));
        parts.add(tuning.apply(forRows ? query : query.flat()).table(some));
      }
    }
    return parts;
  }

  private List<String> columns(
      ChunkSource rows, EntityPath entity, @Nullable Timeline index, boolean forRows) {
    Stream<ColumnKey> cells =
        rows.chunks(entity).stream()
            .map(ChunkHandle::schema)
            .distinct()
            .flatMap(schema -> schema.components().stream())
            .map(component -> ColumnKey.cells(entity, component.name(), false));
    // A batch needs some column, to have a length.
    return Stream.concat(
            rows.timelines().stream().map(timeline -> ColumnKey.time(timeline.name())), cells)
        .distinct()
        .filter(
            key ->
                !forRows
                    || index == null
                    || wanted.contains(key)
                    || key.equals(ColumnKey.time(index.name())))
        .map(ColumnKey::columnName)
        .toList();
  }

  /**
   * One entity's static data, and its rows on one set of timelines. No Clear of another entity
   * reaches them.
   */
  private record Rows(
      ChunkSource whole, EntityPath entity, List<Timeline> timelines, List<ChunkHandle> handles)
      implements ChunkSource {
    @Override
    public StoreId id() {
      return whole.id();
    }

    @Override
    public Message.@Nullable SetStoreInfo info() {
      return null;
    }

    @Override
    public Message.@Nullable ActivateBlueprint activation() {
      return null;
    }

    @Override
    public List<EntityPath> entities() {
      return List.of(entity);
    }

    @Override
    public List<ChunkHandle> chunks(EntityPath path) {
      return path.equals(entity) ? handles : List.of();
    }

    @Override
    public List<RowRun> runs(EntityPath path, String timeline, TimeRange range) {
      return whole.runs(path, timeline, range).stream()
          .filter(run -> run.schema().timelines().equals(timelines))
          .toList();
    }
  }
}

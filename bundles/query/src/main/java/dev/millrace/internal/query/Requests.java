package dev.millrace.internal.query;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers queries as users put them. Each method throws a {@link QueryException} for a request that
 * is wrong.
 */
public final class Requests {
  private Requests() {}

  /**
   * Finds the store that a user means. Blueprints count only where they are named, or are all there
   * is.
   *
   * @param name its id or APPLICATION/ID; null for the only one
   */
  public static StoreId pick(List<StoreId> stores, @Nullable String name) {
    List<StoreId> recordings = stores.stream().filter(store -> !store.isBlueprint()).toList();
    List<StoreId> offered = recordings.isEmpty() ? stores : recordings;
    List<StoreId> found =
        name == null ? offered : stores.stream().filter(store -> store.isNamed(name)).toList();
    if (found.size() == 1) {
      return found.get(0);
    }
    List<String> names =
        (found.isEmpty() ? offered : found).stream().map(StoreId::toString).toList();
    throw name != null && found.isEmpty()
        ? new QueryException("recording", name, names)
        : new QueryException(
            (names.isEmpty() ? "" : "choose one with ‹recording›; ")
                + QueryException.describe("recording", names));
  }

  /** Starts the query on a store that has been picked. */
  public static QueryResult run(QueryRequest request, ChunkSource source) {
    return run(request, source, UnaryOperator.identity());
  }

  /** Likewise, with a last change to the query, for what is not the user's to choose. */
  public static QueryResult run(
      QueryRequest request, ChunkSource source, UnaryOperator<DataframeQuery> tuning) {
    List<String> notes = new ArrayList<>();
    MissedRange missed = new MissedRange();
    DataframeQuery query = timed(request, source, notes, missed);
    Horizons.describe(source, Objects.requireNonNullElse(request.index(), ""), query.earliest())
        .ifPresent(notes::add);
    if (!request.contents().isEmpty()) {
      EntityFilter filter = EntityFilter.parse(request.contents());
      if (source.entities().stream().noneMatch(filter::matches)) {
        notes.add(
            "‹contents› matches no entity; PATH/** takes in all beneath PATH, and `millrace stats` lists the entities");
      }
      query = query.contents(filter);
    }
    query = request.fillLatestAt() ? query.fillLatestAt() : query;
    query = request.allRows() ? query.allRows() : query;
    query = request.flat() ? query.flat() : query;
    query = request.isLong() ? query.inLongForm() : query;
    query = request.notNull() == null ? query : query.notNull(request.notNull());
    query =
        request.select().isEmpty()
            ? query
            : query.select(request.select().stream().distinct().toList());
    List<String> ifEmpty = List.of();
    if (!missed.touchesChunk()) {
      notes.addAll(missed.notes());
    } else if (request.at().isEmpty()) {
      ifEmpty =
          missed.notes(request.notNull() == null ? "" : " with column '" + request.notNull() + "'");
    }
    return new Noted(tuning.apply(query).table(source), notes, ifEmpty);
  }

  /** A result with some notes before its own, and more after them if it ends without a row. */
  private static final class Noted implements QueryResult {
    private final QueryResult rows;
    private final List<String> first;
    private final List<String> ifEmpty;
    private boolean begun;
    private boolean empty;

    Noted(QueryResult rows, List<String> first, List<String> ifEmpty) {
      this.rows = rows;
      this.first = first;
      this.ifEmpty = ifEmpty;
    }

    @Override
    public TableSchema schema() {
      return rows.schema();
    }

    @Override
    public @Nullable List<Column> next() {
      List<Column> batch = rows.next();
      empty |= !begun && batch == null;
      begun = true;
      return batch;
    }

    @Override
    public List<String> notes() {
      return Stream.of(first, rows.notes(), empty ? ifEmpty : List.<String>of())
          .flatMap(List::stream)
          .toList();
    }
  }

  /** Times mean nothing until the index's type is known, so this needs the data. */
  private static DataframeQuery timed(
      QueryRequest request, ChunkSource source, List<String> notes, MissedRange missed) {
    String index = request.index();
    if (request.isStatic()) {
      if (index != null
          || request.from() != null
          || request.to() != null
          || !request.at().isEmpty()
          || request.fillLatestAt()
          || request.allRows()
          || request.notNull() != null) {
        throw new QueryException(
            "‹static› goes with none of ‹index›, ‹from›, ‹to›, ‹at›, ‹fill-latest-at›, ‹all-rows› and ‹not-null›, since it gives one row without a time");
      }
      return DataframeQuery.ofStatic();
    } else if (!request.at().isEmpty()
        && (request.from() != null || request.to() != null || request.notNull() != null)) {
      throw new QueryException(
          "‹at› goes with none of ‹from›, ‹to› and ‹not-null›, since it gives a row for each of its times");
    } else if (index == null) {
      throw new QueryException(
          "give ‹index› TIMELINE, or ‹static›; "
              + QueryException.describe(
                  "timeline", source.timelines().stream().map(Timeline::name).toList()));
    }
    Timeline timeline = DataframeQuery.timeline(source.timelines(), index);
    if (source.ranges().keySet().stream()
        .anyMatch(found -> found.name().equals(index) && !found.equals(timeline))) {
      notes.add(
          "timeline '"
              + index
              + "' was logged with several types; all its times are read as a "
              + timeline.type());
    }
    EntityFilter contents =
        request.contents().isEmpty() ? EntityFilter.ALL : EntityFilter.parse(request.contents());
    if (request.at().isEmpty()) {
      TimeRange range = Excerpt.range(timeline, request.from(), request.to());
      missed.add(source, contents::matches, timeline, range);
      return DataframeQuery.on(index).range(range);
    }
    List<Long> times = times(timeline, request.at());
    // Filling draws on everything that was logged earlier.
    long first = request.fillLatestAt() ? Long.MIN_VALUE : Collections.min(times);
    missed.add(source, contents::matches, timeline, new TimeRange(first, Collections.max(times)));
    return DataframeQuery.on(index).at(times);
  }

  private static List<Long> times(Timeline timeline, List<String> lists) {
    try {
      return lists.stream()
          .flatMap(list -> Stream.of(list.split(",", -1)))
          .map(time -> TimeText.parse(timeline.type(), time))
          .toList();
    } catch (MalformedDataException e) {
      throw new QueryException("timeline '" + timeline.name() + "': " + e.getMessage());
    }
  }
}

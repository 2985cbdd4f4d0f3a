package dev.millrace.internal.query;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
            (names.isEmpty() ? "" : "choose one with --recording; ")
                + QueryException.describe("recording", names));
  }

  /** Starts the query on a store that has been picked. */
  public static QueryResult run(QueryRequest request, ChunkSource source) {
    List<String> notes = new ArrayList<>();
    DataframeQuery query = timed(request, source, notes);
    Horizons.describe(source, Objects.requireNonNullElse(request.index(), ""), query.earliest())
        .ifPresent(notes::add);
    if (!request.contents().isEmpty()) {
      EntityFilter filter = EntityFilter.parse(request.contents());
      if (source.entities().stream().noneMatch(filter::matches)) {
        notes.add(
            "--contents matches no entity; PATH/** takes in all beneath PATH, and `millrace stats` lists the entities");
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
    return new Noted(query.table(source), notes);
  }

  /** A result with some notes before its own. */
  private record Noted(QueryResult rows, List<String> first) implements QueryResult {
    @Override
    public TableSchema schema() {
      return rows.schema();
    }

    @Override
    public @Nullable List<Column> next() {
      return rows.next();
    }

    @Override
    public List<String> notes() {
      return Stream.concat(first.stream(), rows.notes().stream()).toList();
    }
  }

  /** Times mean nothing until the index's type is known, so this needs the data. */
  private static DataframeQuery timed(
      QueryRequest request, ChunkSource source, List<String> notes) {
    String index = request.index();
    if (request.isStatic()) {
      if (index != null
          || request.from() != null
          || request.to() != null
          || !request.at().isEmpty()) {
        throw new QueryException("--static goes with none of --index, --from, --to and --at");
      }
      return DataframeQuery.ofStatic();
    } else if (index == null) {
      throw new QueryException(
          "give --index TIMELINE, or --static; "
              + QueryException.describe(
                  "timeline", source.timelines().stream().map(Timeline::name).toList()));
    }
    Timeline timeline = DataframeQuery.timeline(source.timelines(), index);
    if (source.entities().stream()
        .flatMap(entity -> source.chunks(entity).stream())
        .flatMap(chunk -> chunk.schema().timelines().stream())
        .anyMatch(found -> found.name().equals(index) && !found.equals(timeline))) {
      notes.add(
          "timeline '"
              + index
              + "' was logged with several types; all its times are read as a "
              + timeline.type());
    }
    DataframeQuery query =
        DataframeQuery.on(index).range(Excerpt.range(timeline, request.from(), request.to()));
    try {
      return request.at().isEmpty()
          ? query
          : query.at(
              request.at().stream()
                  .flatMap(times -> Stream.of(times.split(",", -1)))
                  .map(time -> TimeText.parse(timeline.type(), time))
                  .toList());
    } catch (MalformedDataException e) {
      throw new QueryException("timeline '" + index + "': " + e.getMessage());
    }
  }
}

package dev.millrace.internal.query;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.QueryRequest.Flag;
import dev.millrace.internal.hub.Span;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a request into the query of one recording. Times and names mean nothing until the recording
 * is known.
 */
final class OneRecording {
  /** A table of several recordings has these columns anyway. */
  static final Set<String> IDS = Set.of(ColumnKey.APPLICATION.name(), ColumnKey.RECORDING.name());

  private final QueryRequest request;
  private final ChunkSource source;
  private final @Nullable Set<String> found;
  private final Picks picks;
  private final EntityFilter contents;
  private final List<String> notes = new ArrayList<>();
  private final MissedRange missed = new MissedRange();

  /**
   * {@code found} is null unless the recording is one of several. The recording may then lack names
   * that the request uses, and the names that it does have are added to {@code found}.
   */
  OneRecording(QueryRequest request, ChunkSource source, @Nullable Set<String> found) {
    this.request = request;
    this.source = source;
    this.found = found;
    this.picks = new Picks(source, request.has(Flag.STATIC));
    this.contents = EntityFilter.parse(request.contents());
  }

  /** Refuses options that do not go together. */
  static void check(QueryRequest request) {
    boolean ranged = !request.span().equals(Span.ALL);
    if (request.has(Flag.STATIC)
        && (request.index() != null
            || ranged
            || !request.at().isEmpty()
            || request.has(Flag.FILL_LATEST_AT)
            || request.has(Flag.ALL_ROWS)
            || request.notNull() != null)) {
      throw new QueryException(
          "‹static› goes with none of ‹index›, ‹from›, ‹to›, ‹at›, ‹fill-latest-at›, ‹all-rows› and ‹not-null›, since it gives one row without a time");
    } else if (!request.at().isEmpty() && (ranged || request.notNull() != null)) {
      throw new QueryException(
          "‹at› goes with none of ‹from›, ‹to› and ‹not-null›, since it gives a row for each of its times");
    } else if (!request.has(Flag.FILL_LATEST_AT)
        && (request.maxAge() != null || request.has(Flag.LOGGED_AT))) {
      throw new QueryException(
          "‹max-age› and ‹logged-at› are about filled values, and need ‹fill-latest-at›");
    } else if (request.has(Flag.LONG)
        && (request.has(Flag.LOGGED_AT) || request.has(Flag.EXPLODE))) {
      throw new QueryException("‹long› goes with neither ‹logged-at› nor ‹explode›");
    }
  }

  /**
   * Starts the query. Returns null if the recording is one of several, and lacks the index or the
   * columns.
   */
  @Nullable QueryResult start(
      boolean flat, UnaryOperator<DataframeQuery> tuning, Runnable onClose) {
    String index = request.index();
    if (found != null && index != null) {
      if (source.timelines().stream().noneMatch(timeline -> timeline.name().equals(index))) {
        return null;
      }
      found.add(index);
    }
    DataframeQuery query = request.has(Flag.STATIC) ? DataframeQuery.ofStatic() : timed();
    List<Picks.Pick> selected =
        request.select().stream().flatMap(name -> resolve(name).stream()).distinct().toList();
    List<Picks.Pick> required = request.notNull() == null ? List.of() : resolve(request.notNull());
    if ((request.notNull() != null && required.isEmpty())
        || (!request.select().isEmpty() && selected.isEmpty())) {
      return null;
    }
    required = required.stream().filter(pick -> !pick.isProperty()).toList();
    List<Picks.Pick> named = Stream.concat(selected.stream(), required.stream()).toList();
    Horizons.describe(source, Objects.requireNonNullElse(index, ""), query.earliest())
        .ifPresent(notes::add);
    if (found == null
        && !request.contents().isEmpty()
        && source.entities().stream().noneMatch(contents::matches)) {
      notes.add(
          "‹contents› matches no entity; PATH/** takes in all beneath PATH, and `millrace stats` lists the entities");
    }
    Picks.Pick field =
        required.stream().filter(pick -> !pick.fields().isEmpty()).findAny().orElse(null);
    query =
        query
            .contents(contents)
            .including(
                named.stream()
                    .map(Picks.Pick::column)
                    .filter(key -> key.kind() == ColumnKey.Kind.CELLS)
                    .map(key -> EntityPath.parse(key.entity()))
                    .collect(Collectors.toSet()))
            .anyNotNull(required.stream().map(pick -> pick.column().columnName()).toList());
    query = request.has(Flag.FILL_LATEST_AT) ? query.fillLatestAt() : query;
    query = request.has(Flag.LOGGED_AT) ? query.withLoggedAt() : query;
    query = request.has(Flag.ALL_ROWS) ? query.allRows() : query;
    query = request.has(Flag.LONG) ? query.inLongForm() : query;
    query = flat ? query.flat() : query;
    query =
        selected.isEmpty()
            ? query
            : query.select(
                Stream.concat(selected.stream(), Stream.ofNullable(field))
                    .map(pick -> pick.column().columnName())
                    .distinct()
                    .toList());
    QueryResult rows = tuning.apply(query).table(source);
    if (request.has(Flag.LONG) && named.stream().anyMatch(pick -> !pick.fields().isEmpty())) {
      throw new QueryException("with ‹long›, no field of a struct can be named");
    } else if (!request.has(Flag.LONG)
        && named.stream().anyMatch(pick -> !pick.fields().isEmpty() || pick.alias() != null)) {
      rows = Reshaped.picked(rows, selected, field);
    }
    return noted(request.has(Flag.EXPLODE) ? Reshaped.exploded(rows, source) : rows, onClose);
  }

  private List<Picks.Pick> resolve(String name) {
    List<Picks.Pick> meant = picks.resolve(name);
    if (found != null && !meant.isEmpty()) {
      found.add(name);
    } else if (found == null && meant.isEmpty()) {
      throw unknown(name);
    }
    return meant;
  }

  private QueryException unknown(String name) {
    Stream<String> cells =
        source.entities().stream()
            .filter(contents::matches)
            .sorted()
            .flatMap(
                entity ->
                    picks.resolve(entity.toString()).stream()
                        .map(
                            pick ->
                                pick.column()
                                    .columnName()
                                    .replace(entity.toString(), entity.readable())));
    return new QueryException(
        "column",
        name,
        Stream.concat(
                request.has(Flag.STATIC)
                    ? Stream.empty()
                    : source.timelines().stream().map(Timeline::name),
                cells)
            .toList());
  }

  /** Fails with the first name of the request that is not among these. */
  void refuseAllBut(Set<String> known) {
    if (!request.has(Flag.STATIC)) {
      timed();
    }
    Stream.concat(request.select().stream(), Stream.ofNullable(request.notNull()))
        .filter(name -> !known.contains(name) && !IDS.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw unknown(name);
            });
  }

  private DataframeQuery timed() {
    String index = request.index();
    if (found == null && source.entities().isEmpty()) {
      throw new QueryException(
          "the recording " + source.id() + " has no rows, and so no timeline to query");
    } else if (index == null) {
      throw new QueryException(
          "give ‹index› TIMELINE, or ‹static›; "
              + QueryException.describe(
                  "timeline", source.timelines().stream().map(Timeline::name).toList()));
    }
    Timeline timeline = DataframeQuery.timeline(source.timelines(), index);
    if (source.ranges().keySet().stream()
        .anyMatch(other -> other.name().equals(index) && !other.equals(timeline))) {
      notes.add(
          "timeline '"
              + index
              + "' was logged with several types; all its times are read as a "
              + timeline.type());
    }
    TimeReader reader = new TimeReader(timeline, source);
    DataframeQuery query =
        request.maxAge() == null
            ? DataframeQuery.on(index)
            : DataframeQuery.on(index).maxAge(reader.length(request.maxAge()));
    List<Long> times =
        request.at().stream()
            .flatMap(list -> Stream.of(list.split(",", -1)))
            .map(reader::time)
            .toList();
    // Filling draws on everything that was logged earlier.
    TimeRange range =
        times.isEmpty()
            ? reader.range(request.span())
            : new TimeRange(
                request.has(Flag.FILL_LATEST_AT) ? Long.MIN_VALUE : Collections.min(times),
                Collections.max(times));
    if (found == null) {
      missed.add(source, contents::matches, timeline, range);
    }
    return times.isEmpty() ? query.range(range) : query.at(times);
  }

  /** The result with these notes before its own, and more after them if it ends without a row. */
  private QueryResult noted(QueryResult rows, Runnable onClose) {
    notes.addAll(missed.touchesChunk() ? List.of() : missed.notes());
    List<String> ifEmpty =
        !missed.touchesChunk() || !request.at().isEmpty()
            ? List.of()
            : missed.notes(
                request.notNull() == null ? "" : " with column '" + request.notNull() + "'");
    return new QueryResult() {
      private boolean begun;
      private boolean empty;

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
        return Stream.of(notes, rows.notes(), empty ? ifEmpty : List.<String>of())
            .flatMap(List::stream)
            .toList();
      }

      @Override
      public void close() {
        onClose.run();
      }
    };
  }
}

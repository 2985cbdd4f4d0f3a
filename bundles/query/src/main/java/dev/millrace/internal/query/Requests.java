package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.text.Units;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.QueryException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers queries in the form in which users write them. Each method throws a {@link
 * QueryException} for an invalid request.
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
    String known = QueryException.describe("recording", names);
    throw found.isEmpty()
        ? new UnknownNameException(
            (name == null ? "" : "unknown recording '" + name + "'; ") + known)
        : new QueryException("choose one with ‹recording›, or all with '*'; " + known);
  }

  /**
   * Starts a query. Its result has the recordings' ids first, unless the request names one
   * recording outright, or none. The caller closes it.
   *
   * @param opener gives null for a recording that has gone
   * @param tuning a last change to each query, for what is not the user's to choose
   */
  public static QueryResult run(
      QueryRequest request,
      Recordings recordings,
      Function<StoreId, @Nullable Reading> opener,
      UnaryOperator<DataframeQuery> tuning) {
    RecordingChoice choice = request.choice();
    if (request.entity() != null) {
      return EntityTable.of(request, Chooser.ids(choice, recordings), opener, tuning);
    }
    OneRecording.check(request);
    if (choice.names().size() > 1 || !choice.isExact(recordings.ids())) {
      return Reshaped.withBinary(
          stack(request, Chooser.atLeastOne(choice, recordings), opener, tuning));
    }
    StoreId id = pick(recordings.ids(), choice.names().stream().findFirst().orElse(null));
    Reading recording = opener.apply(id);
    if (recording == null) {
      throw new UnknownNameException("recording " + id + " has just been dropped");
    }
    QueryResult result = null;
    try {
      result = run(request, recording, tuning, recording::close);
      return result;
    } finally {
      if (result == null) {
        recording.close();
      }
    }
  }

  /** Starts the query on a store that has been picked, and leaves that open. */
  public static QueryResult run(QueryRequest request, ChunkSource source) {
    return run(request, source, UnaryOperator.identity(), () -> {});
  }

  private static QueryResult run(
      QueryRequest request,
      ChunkSource source,
      UnaryOperator<DataframeQuery> tuning,
      Runnable onClose) {
    return Reshaped.withBinary(
        requireNonNull(
            new OneRecording(request, source, null)
                .start(request.has(QueryRequest.Flag.FLAT), tuning, onClose)));
  }

  private static QueryResult stack(
      QueryRequest request,
      List<StoreId> stores,
      Function<StoreId, @Nullable Reading> opener,
      UnaryOperator<DataframeQuery> tuning) {
    Set<String> found = new HashSet<>();
    Stacked table =
        new Stacked(
            stores,
            opener,
            (recording, forRows) ->
                Stream.ofNullable(
                        new OneRecording(request, recording, found)
                            .start(
                                !forRows && request.has(QueryRequest.Flag.FLAT), tuning, () -> {}))
                    .toList(),
            Objects.requireNonNullElse(request.index(), ""),
            false);
    if (!Stream.concat(
            Stream.of(request.index(), request.notNull()).filter(Objects::nonNull),
            request.select().stream())
        .filter(name -> !OneRecording.IDS.contains(name))
        .allMatch(found::contains)) {
      // No recording has it, so any of them that has the index can say what is wrong.
      try (Reading first =
          opener.apply(table.stores.isEmpty() ? stores.get(0) : table.stores.get(0))) {
        if (first != null) {
          new OneRecording(request, first, null).refuseAllBut(found);
        }
      }
    }
    if (table.stores.size() < stores.size()) {
      table.notes.add(
          (stores.size() - table.stores.size())
              + " of "
              + Units.count(stores.size(), "recording")
              + " are left out, since they lack the index or the columns");
    }
    if (request.select().isEmpty()) {
      table.columns.sort(
          Comparator.comparing((StackedColumn column) -> column.key.kind())
              .thenComparing(column -> EntityPath.parse(column.key.entity())));
    }
    table.settleNames();
    return table;
  }
}

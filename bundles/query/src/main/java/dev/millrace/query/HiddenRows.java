package dev.millrace.query;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.TimeRange;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the temporal rows that a query would give if static data did not hide them. */
final class HiddenRows {
  private static final int MAX_NAMED = 5;

  private HiddenRows() {}

  /** The note that names their columns; empty if there are none. */
  static Optional<String> describe(DataframeQuery query, ChunkSource source, List<Series> series) {
    String index = query.index;
    List<Series> hiding =
        index == null
            ? List.of()
            : series.stream()
                .filter(one -> one.isStatic && hasRows(query, index, source, one))
                .toList();
    if (hiding.isEmpty()) {
      return Optional.empty();
    }
    String names =
        hiding.stream()
            .limit(MAX_NAMED)
            .map(one -> "'" + one.column.name() + "'")
            .collect(Collectors.joining(", "));
    return Optional.of(
        "static data hides the temporal rows of "
            + names
            + (hiding.size() > MAX_NAMED ? " and " + (hiding.size() - MAX_NAMED) + " more" : "")
            + ": as in Rerun, a component that was logged as static has that value at all times");
  }

  private static boolean hasRows(
      DataframeQuery query, String index, ChunkSource source, Series series) {
    List<Long> times = query.times;
    for (int i = times == null ? 0 : times.size() - 1; i >= 0; i--) {
      TimeRange asked = times == null ? query.range : TimeRange.at(times.get(i));
      CellRef cell =
          source.latestCell(
              series.path.entity, series.column.component().name(), index, asked.max());
      if (cell == null) {
        return false;
      } else if (query.fill || asked.contains(cell.time(index))) {
        return true;
      }
    }
    return false;
  }
}

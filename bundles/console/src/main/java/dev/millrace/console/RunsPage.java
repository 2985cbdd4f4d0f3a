package dev.millrace.console;

import dev.millrace.internal.hub.EntryIds;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.text.Ellipsis;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of the list of recordings, searched and sorted.
 *
 * @param total how many recordings the hub has
 * @param millis how long the listing took. The page refreshes less often if that is long.
 */
record RunsPage(
    long total, long matching, long firstRow, int pageRows, List<Run> runs, long millis) {
  private static final int PAGE_ROWS = 100;
  private static final int MAX_PROPERTY_CHARS = 200;

  /**
   * A recording, as the list and its own page describe it.
   *
   * @param id its full name, as APPLICATION/ID
   * @param start in UTC
   * @param link its path in Rerun's catalog, which the page appends to the hub's address
   */
  record Run(
      String id,
      @Nullable String name,
      @Nullable String start,
      @Nullable Double seconds,
      long bytes,
      long rows,
      long entities,
      boolean live,
      Map<String, String> properties,
      String link) {
    static Run of(StoreStatus status) {
      Map<String, String> properties = new TreeMap<>();
      status
          .properties()
          .forEach(
              (key, value) ->
                  properties.put(key, Ellipsis.cut(String.valueOf(value), MAX_PROPERTY_CHARS)));
      Duration duration = status.duration();
      return new Run(
          status.id().toString(),
          status.name(),
          startOf(status),
          duration == null ? null : (double) duration.toMillis() / 1e3,
          status.sizeBytes(),
          status.rows(),
          status.entities(),
          status.live(),
          properties,
          EntryIds.link("", status.id()));
    }
  }

  private static @Nullable String startOf(StoreStatus status) {
    Long nanos = status.startTime();
    return nanos == null
        ? null
        : Instant.EPOCH
            .plusNanos(nanos)
            .truncatedTo(ChronoUnit.SECONDS)
            .toString()
            .replace('T', ' ')
            .replace("Z", "");
  }

  static RunsPage read(HubAdmin hub, QueryString given) throws InterruptedException {
    long start = System.nanoTime();
    List<StoreStatus> all =
        hub.stores(RecordingChoice.ALL).stream()
            .filter(status -> !status.id().isBlueprint())
            .toList();
    List<String> words =
        List.of(given.optional("search", "").toLowerCase(Locale.ROOT).strip().split("\\s+", -1));
    List<StoreStatus> found =
        all.stream()
            .filter(
                status ->
                    words.equals(List.of(""))
                        || words.stream().allMatch(searchable(status)::contains))
            .sorted(order(given.optional("sort", "-start")))
            .toList();
    long first = given.firstRow(found.size(), PAGE_ROWS);
    return new RunsPage(
        all.size(),
        found.size(),
        first,
        PAGE_ROWS,
        found.stream().skip(first).limit(PAGE_ROWS).map(Run::of).toList(),
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
  }

  private static String searchable(StoreStatus status) {
    return Stream.of(
            status.id(),
            status.name(),
            startOf(status),
            status.live() ? "live" : null,
            status.properties())
        .filter(Objects::nonNull)
        .map(Object::toString)
        .collect(Collectors.joining(" "))
        .toLowerCase(Locale.ROOT);
  }

  /** A minus before the key turns the order round. Runs without a value come last either way. */
  private static Comparator<StoreStatus> order(String sort) {
    boolean down = sort.startsWith("-");
    return switch (sort.substring(down ? 1 : 0)) {
      case "name" ->
          by(
              status ->
                  Objects.requireNonNullElse(status.name(), status.id().toString())
                      .toLowerCase(Locale.ROOT),
              down);
      case "start" -> by(StoreStatus::startTime, down);
      case "duration" -> by(StoreStatus::duration, down);
      case "size" -> by(StoreStatus::sizeBytes, down);
      case "rows" -> by(StoreStatus::rows, down);
      case "live" -> by(StoreStatus::live, down);
      default -> throw new HubException("runs cannot be sorted by '" + sort + "'", true);
    };
  }

  private static <T extends Comparable<T>> Comparator<StoreStatus> by(
      Function<StoreStatus, @Nullable T> key, boolean down) {
    Comparator<T> values = down ? Comparator.reverseOrder() : Comparator.naturalOrder();
    return (a, b) -> {
      T first = key.apply(a);
      T second = key.apply(b);
      return first == null || second == null
          ? Boolean.compare(first == null, second == null)
          : values.compare(first, second);
    };
  }
}

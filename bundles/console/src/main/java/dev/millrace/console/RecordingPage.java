package dev.millrace.console;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.internal.hub.HubSettings;
import dev.millrace.internal.hub.LocalAccess;
import dev.millrace.internal.hub.StoreStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All views of one recording, from one reading of the subscribers. Times on duration and timestamp
 * timelines are seconds.
 *
 * @param recording the one that is shown; null if there is none
 * @param commit that of the views
 * @param millis what the reading cost, by which the page paces itself
 */
record RecordingPage(
    List<String> recordings,
    @Nullable StoreStatus recording,
    @Nullable String name,
    @Nullable String index,
    long commit,
    long millis,
    Map<String, View> views) {
  private static final int MAX_CHOICES = 500;
  private static final int MAX_PLOTS = 8;
  private static final int MAX_LINES = 100;

  /** A subscriber's rows, or else why there are none. */
  record View(List<Map<String, @Nullable Object>> rows, @Nullable String problem) {}

  static String nameOf(StoreStatus store) {
    return store.applicationId() + "/" + store.recordingId();
  }

  static RecordingPage read(LocalAccess hub, QueryString given) throws InterruptedException {
    long start = System.nanoTime();
    List<StoreStatus> stores =
        new ArrayList<>(
            hub.stores().stream().filter(store -> store.kind().equals("recording")).toList());
    if (stores.isEmpty()) {
      return new RecordingPage(List.of(), null, null, null, 0, 0, Map.of());
    }
    Collections.reverse(stores);
    StoreStatus shown =
        stores.stream()
            .filter(store -> nameOf(store).equals(given.optional("recording")))
            .findFirst()
            .orElse(stores.get(0));
    String filter =
        Objects.requireNonNullElse(given.optional("filter"), "").toLowerCase(Locale.ROOT);
    List<String> choices =
        stores.stream()
            .filter(store -> nameOf(store).toLowerCase(Locale.ROOT).contains(filter))
            .limit(MAX_CHOICES)
            .map(RecordingPage::nameOf)
            .toList();
    String index = index(shown, given.optional("index"));
    Map<String, Map<String, String>> requests = requests(nameOf(shown), index, given);
    Subscriptions.Reading reading = hub.subscriptions().read(requests);
    TimeType type =
        TimeType.valueOf(
            shown
                .timelines()
                .getOrDefault(String.valueOf(index), "sequence")
                .toUpperCase(Locale.ROOT));
    Map<String, View> views = new HashMap<>();
    requests.keySet().forEach(subscriber -> views.put(subscriber, view(reading, subscriber, type)));
    return new RecordingPage(
        choices,
        shown,
        nameOf(shown),
        index,
        reading.commit(),
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start),
        views);
  }

  /** The user's own timelines come before those that an SDK or the hub adds. */
  private static @Nullable String index(StoreStatus store, @Nullable String wanted) {
    return store.timelines().keySet().stream()
        .min(
            Comparator.comparing((String name) -> !name.equals(wanted))
                .thenComparing(
                    name -> List.of("log_time", HubSettings.INGEST_TIME, "log_tick").indexOf(name)))
        .orElse(null);
  }

  private static Map<String, Map<String, String>> requests(
      String recording, @Nullable String index, QueryString given) {
    String within = Objects.requireNonNullElse(given.optional("entity"), "/");
    String search = given.optional("search");
    Map<String, Map<String, String>> requests = new HashMap<>();
    requests.put(
        "entity-tree",
        Map.of(
            "recording",
            recording,
            "limit",
            Long.toString(Math.min(given.count("limit", 100), 2000)),
            search == null ? "open" : "search",
            search == null ? Objects.requireNonNullElse(given.optional("open"), "/") : search));
    requests.put(
        "text-log",
        Map.of("recording", recording, "within", within, "limit", Integer.toString(MAX_LINES)));
    if (index != null) {
      Map<String, String> series =
          new HashMap<>(
              Map.of(
                  "recording",
                  recording,
                  "within",
                  within,
                  "index",
                  index,
                  "buckets",
                  "600",
                  "limit",
                  Integer.toString(MAX_PLOTS + 1)));
      for (String end :
          index.equals(given.optional("index")) ? List.of("from", "to") : List.<String>of()) {
        Optional.ofNullable(given.optional(end)).ifPresent(time -> series.put(end, time));
      }
      requests.put("scalar-stats", Map.copyOf(series));
      series.put("sum", "true");
      requests.put("time-histogram", series);
    }
    return requests;
  }

  private static View view(Subscriptions.Reading reading, String subscriber, TimeType type) {
    try {
      StateTable table = reading.table(subscriber);
      return new View(
          IntStream.range(0, table.rowCount()).mapToObj(row -> row(table, row, type)).toList(),
          null);
    } catch (MillraceException e) {
      return new View(List.of(), e.getMessage());
    }
  }

  private static Map<String, @Nullable Object> row(StateTable table, int index, TimeType type) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    List<@Nullable Object> values = table.row(index);
    for (int i = 0; i < values.size(); i++) {
      String name = table.fields().get(i).name();
      Object value = values.get(i);
      if (value instanceof String time && (name.equals("start") || name.equals("step"))) {
        value = (double) TimeText.parse(type, time) / (type == TimeType.SEQUENCE ? 1 : 1e9);
      }
      row.put(name, value);
    }
    row.remove("recording");
    return row;
  }
}

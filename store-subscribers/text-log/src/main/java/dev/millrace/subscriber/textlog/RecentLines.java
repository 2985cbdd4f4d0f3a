package dev.millrace.subscriber.textlog;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeType;
import dev.millrace.subscriber.series.LogText;
import dev.millrace.subscriber.series.ReadOptions;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Keeps each recording's most recently logged lines of text. */
@Component
@SubscriberProperties(
    name = "text-log",
    components = {LogText.TEXT, LogText.LEVEL})
public final class RecentLines implements StoreSubscriber {
  private static final int MAX_LINES = 500;

  private record Line(EntityPath entity, String level, String text) {
    long bytes() {
      return 200L + level.length() + text.length();
    }
  }

  private final Map<StoreId, NavigableMap<RowId, Line>> stores = new HashMap<>();
  private long bytes;

  @Override
  public void onEvents(List<StoreEvent> events) {
    for (StoreEvent event : events) {
      Chunk chunk = event.chunk();
      NavigableMap<RowId, Line> lines =
          stores.computeIfAbsent(event.store(), unused -> new TreeMap<>());
      int left = event.isAddition() ? MAX_LINES : Integer.MAX_VALUE;
      for (int row = chunk.rowCount() - 1; row >= 0 && left > 0; row--) {
        String text = LogText.of(chunk, LogText.TEXT, row);
        if (text != null && event.isAddition()) {
          add(
              lines,
              chunk.rowId(row),
              new Line(
                  chunk.entity(),
                  Objects.requireNonNullElse(LogText.of(chunk, LogText.LEVEL, row), ""),
                  text));
          left--;
        } else if (text != null) {
          forget(lines.remove(chunk.rowId(row)));
        }
      }
      if (lines.isEmpty()) {
        stores.remove(event.store());
      }
    }
  }

  private void add(NavigableMap<RowId, Line> lines, RowId id, Line line) {
    bytes += line.bytes();
    forget(lines.put(id, line));
    if (lines.size() > MAX_LINES) {
      forget(lines.remove(lines.firstKey()));
    }
  }

  private void forget(@Nullable Line line) {
    bytes -= line == null ? 0 : line.bytes();
  }

  @Override
  public void reset() {
    stores.clear();
    bytes = 0;
  }

  @Override
  public long heapBytes() {
    return bytes;
  }

  /** The newest line first. A row id begins with the sender's clock. */
  @Override
  public StateTable table(Map<String, String> given) {
    ReadOptions options =
        new ReadOptions(given, List.of("recording", "contents", "within", "limit"));
    Predicate<EntityPath> entities = options.entities();
    int limit = options.number("limit", MAX_LINES, 1, Integer.MAX_VALUE);
    StateTable.Builder table =
        StateTable.builder()
            .text("recording", "entity")
            .columns(TimeType.TIMESTAMP.arrowType(), "logged")
            .text("level", "text");
    for (StoreId store :
        stores.keySet().stream()
            .filter(options::wants)
            .sorted(Comparator.comparing(StoreId::toString))
            .toList()) {
      requireNonNull(stores.get(store)).descendingMap().entrySet().stream()
          .filter(line -> entities.test(line.getValue().entity))
          .limit(limit)
          .forEach(
              line ->
                  table.row(
                      store.toString(),
                      line.getValue().entity.toString(),
                      line.getKey().nanos(),
                      line.getValue().level,
                      line.getValue().text));
    }
    return table.build();
  }
}

package dev.millrace.subscriber.histogram;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.subscriber.series.Buckets;
import dev.millrace.subscriber.series.SeriesKey;
import dev.millrace.subscriber.series.Zoom;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Counts each entity's rows along each timeline. */
@Component
@SubscriberProperties(name = "time-histogram", partitioned = true)
public final class TimeHistogram implements StoreSubscriber {
  /** Each series is touched by one thread at a time, so only the map has to be concurrent. */
  private final Map<SeriesKey, Buckets> series = new ConcurrentHashMap<>();

  private @Nullable SubscriberContext context;

  @Override
  public void start(SubscriberContext given) {
    context = given;
  }

  @Override
  public void onEvents(List<StoreEvent> events) {
    for (StoreEvent event : events) {
      SeriesKey key = SeriesKey.of(event);
      if (key != null) {
        count(key, event.chunk(), event.isAddition() ? 1 : -1);
      }
    }
  }

  private void count(SeriesKey key, Chunk chunk, int sign) {
    Buckets buckets = series.computeIfAbsent(key, unused -> Buckets.growing(false));
    buckets.addAll(requireNonNull(chunk.times(key.timeline().name())), chunk.rowCount(), sign);

    if (buckets.total() == 0) {
      series.remove(key);
    }
  }

  @Override
  public void reset() {
    series.clear();
  }

  @Override
  public StateTable table(Map<String, String> options) {
    Zoom zoom = new Zoom(options);
    Snapshot snapshot = requireNonNull(context).snapshot();
    StateTable.Builder table =
        StateTable.builder()
            .text("recording", "entity", "timeline")
            .integers("rows")
            .text("start", "step")
            .columns(DataType.listOf(DataType.of(TypeKind.INT64)), "counts");
    for (SeriesKey key : zoom.pick(series.keySet())) {
      Buckets view =
          zoom.view(
              key,
              requireNonNull(series.get(key)),
              (range, target) -> key.scan(snapshot, range, row -> target.add(row.time(), 1)));
      table.row(
          key.store().toString(),
          key.entity().toString(),
          key.timeline().name(),
          view.total(),
          Zoom.start(key, view),
          Zoom.step(key, view),
          IntStream.range(0, view.size()).mapToObj(view::count).toList());
    }
    return table.build();
  }
}

package dev.millrace.subscriber.scalars;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.RowRun;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.subscriber.series.Buckets;
import dev.millrace.subscriber.series.SeriesKey;
import dev.millrace.subscriber.series.Zoom;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/**
 * Keeps the count, extremes and mean of each scalar series, and a downsample that keeps its peaks.
 */
@Component
@SubscriberProperties(name = "scalar-stats", components = Plot.COMPONENT, partitioned = true)
public final class ScalarStats implements StoreSubscriber {
  /** Each plot is touched by one thread at a time, so only the map has to be concurrent. */
  private final Map<SeriesKey, Plot> plots = new ConcurrentHashMap<>();

  private @Nullable SubscriberContext context;

  @Override
  public void start(SubscriberContext given) {
    context = given;
  }

  @Override
  public void onEvents(List<StoreEvent> events) {
    for (StoreEvent event : events) {
      SeriesKey key = SeriesKey.of(event);
      Column scalars = Plot.scalars(event.chunk());
      if (key != null && scalars != null) {
        update(key, event, scalars);
      }
    }
  }

  private void update(SeriesKey key, StoreEvent event, Column scalars) {
    Plot plot = plots.computeIfAbsent(key, unused -> new Plot());
    plot.cells += (event.isAddition() ? 1L : -1L) * (scalars.length() - scalars.nullCount());
    plot.stale |= !event.isAddition();
    if (plot.cells == 0) {
      plots.remove(key);
    } else if (!plot.stale) {
      plot.addAll(scalars, requireNonNull(event.chunk().times(key.timeline().name())));
    }
  }

  @Override
  public void reset() {
    plots.clear();
  }

  @Override
  public StateTable table(Map<String, String> options) {
    Zoom zoom = new Zoom(options);
    StateTable.Builder table =
        StateTable.builder()
            .text("recording", "entity", "timeline")
            .integers("instance", "count")
            .numbers("min", "max", "mean")
            .text("start", "step")
            .columns(DataType.listOf(DataType.of(TypeKind.FLOAT64)), "mins", "maxs");
    for (SeriesKey key : zoom.pick(plots.keySet())) {
      Plot plot = requireNonNull(plots.get(key));
      if (plot.stale) {
        plot.lines.clear();
        scan(key, TimeRange.ALL, (scalars, row) -> plot.add(scalars, row.row(), row.time()));
        plot.stale = false;
      }
      for (int instance = 0; instance < plot.lines.size(); instance++) {
        if (plot.lines.get(instance).buckets.total() > 0) {
          addRow(table, zoom, key, instance, plot.lines.get(instance));
        }
      }
    }
    return table.build();
  }

  private void addRow(
      StateTable.Builder table, Zoom zoom, SeriesKey key, int instance, Plot.Line line) {
    Buckets view =
        zoom.view(key, line.buckets, (range, target) -> downsample(key, instance, range, target));
    table.row(
        key.store().toString(),
        key.entity().toString(),
        key.timeline().name(),
        instance,
        line.buckets.total(),
        line.min,
        line.max,
        line.sum / (double) line.buckets.total(),
        Zoom.start(key, view),
        Zoom.step(key, view),
        IntStream.range(0, view.size()).mapToObj(view::min).toList(),
        IntStream.range(0, view.size()).mapToObj(view::max).toList());
  }

  private void downsample(SeriesKey key, int instance, TimeRange range, Buckets target) {
    scan(
        key,
        range,
        (scalars, row) -> {
          double value = Plot.value(scalars, row.row(), instance);
          if (!Double.isNaN(value)) {
            target.add(row.time(), 1, value, value);
          }
        });
  }

  private void scan(SeriesKey key, TimeRange range, BiConsumer<Column, RowRun> visitor) {
    key.scan(
        requireNonNull(context).snapshot(),
        range,
        row -> {
          Column scalars = Plot.scalars(row.chunk());
          if (scalars != null) {
            visitor.accept(scalars, row);
          }
        });
  }
}

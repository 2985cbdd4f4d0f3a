package dev.millrace.subscriber.scalars;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.subscriber.series.Buckets;
import dev.millrace.subscriber.series.SeriesKey;
import dev.millrace.subscriber.series.SeriesSubscriber;
import dev.millrace.subscriber.series.Zoom;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;

/**
 * Keeps the count, extremes and mean of each scalar series, and a downsample that keeps its peaks.
 */
@Component(service = StoreSubscriber.class)
@SubscriberProperties(name = "scalar-stats", components = Plot.COMPONENT, partitioned = true)
public final class ScalarStats extends SeriesSubscriber<Plot> {
  public ScalarStats() {
    super(450);
  }

  @Override
  protected void update(SeriesKey key, Chunk chunk, int sign) {
    Column scalars = Plot.scalars(chunk);
    if (scalars == null) {
      return;
    }
    Plot plot = series.computeIfAbsent(key, unused -> new Plot());
    TimeColumn times = requireNonNull(chunk.times(key.timeline().name()));
    plot.cells += (long) sign * (scalars.length() - scalars.nullCount());
    long before = plot.extraBytes();
    if (plot.cells == 0) {
      series.remove(key);
    } else if (sign > 0) {
      plot.addAll(scalars, times);
    } else {
      plot.removeAll(scalars, times);
    }
    long change = (plot.cells == 0 ? 0 : plot.extraBytes()) - before;
    if (change != 0) {
      extraBytes.add(change);
    }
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
    zoom.pick(series)
        .forEach(
            (key, plot) -> {
              for (int instance = 0; instance < plot.lines.size(); instance++) {
                if (plot.lines.get(instance).total() > 0) {
                  addRow(table, zoom, key, plot, instance);
                }
              }
              plot.stale = null;
            });
    return table.build();
  }

  private void addRow(StateTable.Builder table, Zoom zoom, SeriesKey key, Plot plot, int instance) {
    Buckets line = plot.lines.get(instance);
    BiConsumer<TimeRange, Buckets> reader =
        (range, target) ->
            scan(
                key,
                range,
                row -> {
                  Column scalars = Plot.scalars(row.chunk());
                  double value =
                      scalars == null ? Double.NaN : Plot.value(scalars, row.row(), instance);
                  if (!Double.isNaN(value)) {
                    target.add(row.time(), 1, value, value, value);
                  }
                });
    if (plot.stale != null) {
      line.readAgain(plot.stale, reader);
    }
    Buckets.Statistics whole = line.statistics();
    Buckets view = line.zoom(zoom.range(key.timeline()), zoom.buckets, reader);
    table.row(
        key.store().toString(),
        key.entity().toString(),
        key.timeline().name(),
        instance,
        line.total(),
        whole.min(),
        whole.max(),
        whole.mean(),
        Zoom.start(key.timeline(), view),
        Zoom.step(key.timeline(), view),
        IntStream.range(0, view.size()).mapToObj(view::min).toList(),
        IntStream.range(0, view.size()).mapToObj(view::max).toList());
  }
}

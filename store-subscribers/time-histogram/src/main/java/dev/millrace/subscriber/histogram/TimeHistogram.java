package dev.millrace.subscriber.histogram;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.subscriber.series.Buckets;
import dev.millrace.subscriber.series.SeriesKey;
import dev.millrace.subscriber.series.SeriesSubscriber;
import dev.millrace.subscriber.series.Zoom;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;

/** Counts each entity's rows along each timeline. */
@Component(service = StoreSubscriber.class)
@SubscriberProperties(name = "time-histogram", partitioned = true)
public final class TimeHistogram extends SeriesSubscriber<Buckets> {
  private record Axis(StoreId store, Timeline timeline) {}

  public TimeHistogram() {
    super(220);
  }

  @Override
  protected void update(SeriesKey key, Chunk chunk, int sign) {
    Buckets buckets = series.computeIfAbsent(key, unused -> Buckets.growing(false));
    buckets.addAll(requireNonNull(chunk.times(key.timeline().name())), chunk.rowCount(), sign);
    if (buckets.total() == 0) {
      series.remove(key);
    }
  }

  @Override
  public StateTable table(Map<String, String> options) {
    Zoom zoom = new Zoom(options, "sum");
    StateTable.Builder table =
        StateTable.builder()
            .text("recording", "entity", "timeline")
            .integers("rows")
            .text("start", "step")
            .columns(DataType.listOf(DataType.of(TypeKind.INT64)), "counts");
    if (!options.getOrDefault("sum", "false").matches("true|false")) {
      throw new IllegalArgumentException("sum must be true or false");
    } else if (Boolean.parseBoolean(options.get("sum"))) {
      return sums(zoom, table.columns(DataType.of(TypeKind.BOOL), "exact"));
    }
    zoom.pick(series)
        .forEach(
            (key, buckets) -> {
              Buckets view =
                  buckets.zoom(
                      zoom.range(key.timeline()),
                      zoom.buckets,
                      (range, target) -> count(key, range, target));
              table.row(
                  key.store().toString(),
                  key.entity().toString(),
                  key.timeline().name(),
                  view.total(),
                  Zoom.start(key.timeline(), view),
                  Zoom.step(key.timeline(), view),
                  counts(view));
            });
    return table.build();
  }

  /** One row for each recording and timeline. */
  private StateTable sums(Zoom zoom, StateTable.Builder table) {
    Map<Axis, List<Map.Entry<SeriesKey, Buckets>>> groups =
        zoom.matching(series)
            .collect(
                Collectors.groupingBy(
                    one -> new Axis(one.getKey().store(), one.getKey().timeline())));
    for (Axis axis :
        groups.keySet().stream()
            .sorted(
                Comparator.comparing((Axis each) -> each.store.toString())
                    .thenComparing(Axis::timeline))
            .toList()) {
      Sum sum =
          new Sum(
              requireNonNull(groups.get(axis)),
              zoom.range(axis.timeline),
              zoom.buckets,
              this::count);
      table.row(
          axis.store.toString(),
          null,
          axis.timeline.name(),
          sum.view.total(),
          Zoom.start(axis.timeline, sum.view),
          Zoom.step(axis.timeline, sum.view),
          counts(sum.view),
          sum.exact);
    }
    return table.build();
  }

  private void count(SeriesKey key, TimeRange range, Buckets target) {
    scan(key, range, row -> target.add(row.time(), 1));
  }

  private static List<Long> counts(Buckets view) {
    return IntStream.range(0, view.size()).mapToObj(view::count).toList();
  }
}

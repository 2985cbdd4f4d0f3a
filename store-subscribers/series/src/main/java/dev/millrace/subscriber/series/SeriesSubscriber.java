package dev.millrace.subscriber.series;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.RowRun;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.TimeRange;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A partitioned subscriber that keeps something for each series. */
public abstract class SeriesSubscriber<T> implements StoreSubscriber {
  /** Each value is touched by one thread at a time, so only the map has to be concurrent. */
  protected final Map<SeriesKey, T> series = new ConcurrentHashMap<>();

  /** The heap that the series take in addition to {@code bytesPerSeries} each. */
  protected final LongAdder extraBytes = new LongAdder();

  private final long bytesPerSeries;
  private @Nullable SubscriberContext context;

  /** Takes the estimated heap of a short series. A long series adds less than a byte per row. */
  protected SeriesSubscriber(long bytesPerSeries) {
    this.bytesPerSeries = bytesPerSeries;
  }

  /** Adds a chunk to a series, or with a sign of -1 takes it away. */
  protected abstract void update(SeriesKey key, Chunk chunk, int sign);

  @Override
  public final void start(SubscriberContext given) {
    context = given;
  }

  @Override
  public final void onEvents(List<StoreEvent> events) {
    for (StoreEvent event : events) {
      SeriesKey key = SeriesKey.of(event);
      if (key != null) {
        update(key, event.chunk(), event.isAddition() ? 1 : -1);
      }
    }
  }

  @Override
  public final void reset() {
    series.clear();
    extraBytes.reset();
  }

  @Override
  public final long heapBytes() {
    return series.size() * bytesPerSeries + extraBytes.sum();
  }

  /** Gives each of a series' rows within a range to a visitor. */
  protected final void scan(SeriesKey key, TimeRange range, Consumer<RowRun> visitor) {
    StoreView view = requireNonNull(context).snapshot().store(key.store());
    for (RowRun run :
        view == null ? List.<RowRun>of() : view.runs(key.entity(), key.timeline().name(), range)) {
      while (run.schema().timelines().contains(key.timeline()) && run.next()) {
        visitor.accept(run);
      }
    }
  }
}

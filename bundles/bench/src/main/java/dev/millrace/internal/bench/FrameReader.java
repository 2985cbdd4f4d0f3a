package dev.millrace.internal.bench;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.query.Queries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * Reads as a viewer would, 60 times a second: it takes a snapshot, asks for the latest value of
 * every component of some entities, and for the recent history of one series.
 */
final class FrameReader {
  private static final long FRAME_NANOS = 1_000_000_000 / 60;
  private static final int MAX_ENTITIES = 200;
  private static final int HISTORY_ROWS = 1000;

  /**
   * One component of an entity. The window is about the span of time that a thousand of its rows
   * cover.
   */
  private record Series(
      StoreId store, EntityPath entity, String component, String timeline, long window) {}

  private final ChunkStore store;
  private final List<Series> shown = new ArrayList<>();

  /** How many cells it found, so that looking for them cannot be optimised away. */
  private final LongAdder found = new LongAdder();

  /** Picks what to show from a snapshot of the whole workload. */
  FrameReader(ChunkStore store, Snapshot whole) {
    this.store = store;
    List<StoreView> stores = whole.stores();

    for (StoreView view : stores.subList(0, Math.min(stores.size(), MAX_ENTITIES))) {
      List<EntityPath> entities = new ArrayList<>(view.entities().stream().sorted().toList());
      Collections.shuffle(entities, new Random(1));
      for (EntityPath entity :
          entities.subList(
              0, Math.min(entities.size(), Math.max(1, MAX_ENTITIES / stores.size())))) {
        show(view, entity);
      }
    }
  }

  private void show(StoreView view, EntityPath entity) {
    Map<ChunkSchema, List<ChunkHandle>> bySchema =
        view.chunks(entity).stream().collect(Collectors.groupingBy(ChunkHandle::schema));
    bySchema.forEach(
        (schema, chunks) -> {
          String timeline = schema.isStatic() ? "" : schema.timelines().get(0).name();
          TimeRange span =
              chunks.stream()
                  .map(chunk -> chunk.range(timeline))
                  .filter(Objects::nonNull)
                  .reduce(TimeRange::span)
                  .orElse(TimeRange.at(0));
          double share =
              Math.min(1, HISTORY_ROWS / chunks.stream().mapToDouble(ChunkHandle::rowCount).sum());
          long window = (long) (((double) span.max() - (double) span.min()) * share);
          schema
              .components()
              .forEach(
                  component ->
                      shown.add(new Series(view.id(), entity, component.name(), timeline, window)));
        });
  }

  private void frame(int number) {
    Snapshot snapshot = store.snapshot();
    for (Series series : shown) {
      StoreView view = snapshot.store(series.store);
      if (view != null
          && Queries.latestAt(
                  view, series.entity, series.component, series.timeline, Long.MAX_VALUE)
              != null) {
        found.increment();
      }
    }
    Series plotted = shown.isEmpty() ? null : shown.get(number % shown.size());
    StoreView view = plotted == null ? null : snapshot.store(plotted.store);
    if (plotted != null && view != null) {
      CellRef last =
          view.latestCell(plotted.entity, plotted.component, plotted.timeline, Long.MAX_VALUE);
      long end = last == null ? 0 : last.time(plotted.timeline);
      long start = Math.max(end, Long.MIN_VALUE + plotted.window) - plotted.window;
      found.add(
          Queries.range(
                  view,
                  plotted.entity,
                  plotted.component,
                  plotted.timeline,
                  new TimeRange(start, end))
              .size());
    }
  }

  Running start() {
    Running running = new Running();
    running.thread.start();
    return running;
  }

  /** A reader at work. */
  final class Running {
    private final Thread thread = new Thread(this::read, "millrace-bench-reader");
    private final List<Double> millis = new ArrayList<>();
    private volatile boolean stopped;

    /**
     * A frame's time counts from when it was due, so that it includes any wait for a core or for
     * the garbage collector.
     */
    private void read() {
      long due = System.nanoTime();
      while (!stopped) {
        long early = due - System.nanoTime();
        if (early > 0) {
          LockSupport.parkNanos(early);
        } else {
          frame(millis.size());
          long end = System.nanoTime();
          millis.add((double) (end - due) / 1e6);
          due = Math.max(due + FRAME_NANOS, end);
        }
      }
    }

    /** Returns each frame's time in milliseconds. */
    List<Double> stop() throws InterruptedException {
      stopped = true;
      thread.join();
      return millis;
    }
  }
}

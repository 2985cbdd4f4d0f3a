package dev.millrace.testkit;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.Timeline;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Filters and delivers events as a subscriber's {@link SubscriberProperties} ask. */
final class Delivery {
  private static final int THREADS = 3;

  /** Shared by all harnesses, which therefore need no closing. Idle threads end by themselves. */
  private static final Executor POOL =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "test-kit-subscriber");
            thread.setDaemon(true);
            return thread;
          });

  private final StoreSubscriber subscriber;
  private final @Nullable EntityFilter entities;
  private final List<String> components;
  private final boolean partitioned;

  Delivery(StoreSubscriber subscriber) {
    this.subscriber = subscriber;
    SubscriberProperties properties =
        subscriber.getClass().getAnnotation(SubscriberProperties.class);
    entities =
        properties == null || properties.entities().isBlank()
            ? null
            : EntityFilter.parse(properties.entities());
    components = properties == null ? List.of() : List.of(properties.components());
    partitioned = properties != null && properties.partitioned();
  }

  /** Returns the number of events that passed the filters. */
  int deliver(List<StoreEvent> events, int maxEventsPerCall) {
    List<StoreEvent> wanted = new ArrayList<>();
    for (StoreEvent event : events) {
      Chunk chunk = wantedPart(event.chunk());
      if (chunk != null) {
        wanted.add(new StoreEvent(event.kind(), event.store(), chunk, event.commit(), null));
      }
    }
    if (partitioned) {
      callInParallel(byThread(wanted), maxEventsPerCall);
    } else {
      call(wanted, maxEventsPerCall);
    }
    return wanted.size();
  }

  private @Nullable Chunk wantedPart(Chunk chunk) {
    if (entities != null && !entities.matches(chunk.entity())) {
      return null;
    }
    if (components.isEmpty()) {
      return chunk;
    }
    BitSet columns = new BitSet();
    for (String component : components) {
      int column = chunk.schema().componentIndex(component);
      if (column >= 0 && chunk.cells(column).nullCount() < chunk.rowCount()) {
        columns.set(column);
      }
    }
    return columns.isEmpty()
        ? null
        : columns.cardinality() == chunk.schema().componentCount() ? chunk : chunk.select(columns);
  }

  /** Repeats each event for each of its timelines, and keeps an entity's timeline on one thread. */
  private static Collection<List<StoreEvent>> byThread(List<StoreEvent> events) {
    Map<Integer, List<StoreEvent>> threads = new TreeMap<>();
    for (StoreEvent event : events) {
      Chunk chunk = event.chunk();
      List<@Nullable Timeline> timelines = new ArrayList<>(chunk.schema().timelines());
      if (timelines.isEmpty()) {
        timelines.add(null);
      }
      for (Timeline timeline : timelines) {
        int hash = Objects.hash(chunk.entity(), timeline == null ? "" : timeline.name());
        threads
            .computeIfAbsent(Math.floorMod(hash, THREADS), unused -> new ArrayList<>())
            .add(new StoreEvent(event.kind(), event.store(), chunk, event.commit(), timeline));
      }
    }
    return threads.values();
  }

  private void callInParallel(Collection<List<StoreEvent>> shares, int maxEventsPerCall) {
    if (shares.size() < 2) {
      shares.forEach(share -> call(share, maxEventsPerCall));
      return;
    }
    CompletableFuture.allOf(
            shares.stream()
                .map(share -> CompletableFuture.runAsync(() -> call(share, maxEventsPerCall), POOL))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }

  private void call(List<StoreEvent> events, int maxEventsPerCall) {
    for (int from = 0; from < events.size(); from += maxEventsPerCall) {
      subscriber.onEvents(
          List.copyOf(events.subList(from, Math.min(events.size(), from + maxEventsPerCall))));
    }
  }
}

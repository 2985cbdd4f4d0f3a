package dev.millrace.ingest.subscribe;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Timeline;
import dev.millrace.ingest.Faults;
import dev.millrace.ingest.Profiling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the calls into one subscriber, on one thread or on several, and times them. */
final class Caller {
  /** Waking other threads for less work than this would cost more than it saves. */
  private static final long SHARE_FROM_NANOS = 1_000_000;

  private final String name;
  private final StoreSubscriber subscriber;
  private final int partitions;

  /** For all partitions but the first, which the subscriber's own thread takes. */
  private final @Nullable ExecutorService helpers;

  private final AtomicInteger callsUnderWay = new AtomicInteger();
  private final AtomicLong callsMade = new AtomicLong();
  final LongAdder events = new LongAdder();
  final LongAdder busyNanos = new LongAdder();

  /** Whether the last batch took long enough that the next is worth splitting among threads. */
  private boolean worthSharing = true;

  // Used by the watchdog alone.
  private long callsAtLastTick;
  private long stuckMillis;

  Caller(String name, StoreSubscriber subscriber, boolean partitioned) {
    this.name = name;
    this.subscriber = subscriber;
    this.partitions = partitioned ? Math.max(2, Runtime.getRuntime().availableProcessors()) : 0;
    this.helpers =
        partitioned
            ? Executors.newFixedThreadPool(
                partitions - 1,
                work -> Faults.daemon(work, "millrace-subscriber-" + name + "-partition"))
            : null;
  }

  /** Throws whatever the subscriber does. */
  void call(Consumer<StoreSubscriber> call) {
    long start = System.nanoTime();
    callsMade.incrementAndGet();
    callsUnderWay.incrementAndGet();
    try {
      call.accept(subscriber);
    } finally {
      callsUnderWay.decrementAndGet();
      busyNanos.add(System.nanoTime() - start);
    }
  }

  /** Delivers the events, and returns when the subscriber has handled them all. */
  void deliver(List<StoreEvent> batch) throws InterruptedException, ExecutionException {
    if (helpers == null) {
      deliverPart(batch);
      return;
    }
    long busyBefore = busyNanos.sum();
    List<List<StoreEvent>> parts = split(batch, worthSharing ? partitions : 1);
    List<Future<?>> others = new ArrayList<>();
    for (List<StoreEvent> part : parts.subList(1, parts.size())) {
      others.add(helpers.submit(() -> deliverPart(part)));
    }
    deliverPart(parts.get(0));

    for (Future<?> other : others) {
      other.get();
    }
    worthSharing = busyNanos.sum() - busyBefore >= SHARE_FROM_NANOS;
  }

  private void deliverPart(List<StoreEvent> part) {
    try (Profiling.Span span = Profiling.begin("deliver", name)) {
      span.count(part.size());
      call(target -> target.onEvents(Collections.unmodifiableList(part)));
      events.add(part.size());
    }
  }

  /**
   * Splits the events among the partitions by entity and timeline, and leaves out the empty parts.
   */
  private static List<List<StoreEvent>> split(List<StoreEvent> batch, int count) {
    List<List<StoreEvent>> parts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      parts.add(new ArrayList<>(batch.size()));
    }
    for (StoreEvent event : batch) {
      Chunk chunk = event.chunk();
      if (chunk.isStatic()) {
        parts.get(partition(chunk, "", count)).add(event);
      }
      for (int i = 0; i < chunk.schema().timelineCount(); i++) {
        Timeline timeline = chunk.schema().timelines().get(i);
        parts
            .get(partition(chunk, timeline.name(), count))
            .add(new StoreEvent(event.kind(), event.store(), chunk, event.commit(), timeline));
      }
    }
    parts.removeIf(List::isEmpty);
    return parts;
  }

  private static int partition(Chunk chunk, String timeline, int count) {
    return count == 1
        ? 0
        : (int)
            ((Integer.toUnsignedLong((chunk.entity().hashCode() + timeline.hashCode()) * 0x9E3779B9)
                    * count)
                >>> 32);
  }

  /**
   * Returns how long the current call has lasted. An excused tick does not count, as when the
   * subscriber waits for room to log.
   */
  long tick(long millis, boolean excused) {
    long made = callsMade.get();
    boolean same = callsUnderWay.get() > 0 && made == callsAtLastTick;
    callsAtLastTick = made;
    stuckMillis = !same ? 0 : excused ? stuckMillis : stuckMillis + millis;
    return stuckMillis;
  }

  void interrupt() {
    if (helpers != null) {
      helpers.shutdownNow();
    }
  }

  void awaitEnd(long millis) throws InterruptedException {
    if (helpers != null) {
      helpers.awaitTermination(millis, TimeUnit.MILLISECONDS);
    }
  }
}

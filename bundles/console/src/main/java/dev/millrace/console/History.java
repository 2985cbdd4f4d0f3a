package dev.millrace.console;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.ingest.MemoryStats;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The hub's figures of the last ten minutes, second by second, so that a page has plots as soon as
 * it opens.
 */
final class History {
  private static final int KEPT = 600;

  /**
   * One second's figures. Counts are rates per second, and {@code stalled} is the share of the
   * second in which a writer waited. {@code collected} counts rows that left memory.
   *
   * @param time in seconds since 1970
   */
  record Sample(
      long number,
      double time,
      double messages,
      double rows,
      double bytes,
      double stalled,
      double collected,
      double latencyP50,
      double latencyP99,
      long queuedBytes,
      long usedBytes,
      long limitBytes,
      long journalBytes,
      long backlogBytes) {}

  /** A change of strategy, with the name of the new one. */
  record Swap(double time, String label) {}

  private final Hub hub;
  private final Deque<Sample> samples = new ArrayDeque<>();
  private final Deque<Swap> swaps = new ArrayDeque<>();
  private @Nullable String strategy;
  private final Thread thread = new Thread(this::run, "millrace-console-history");

  History(Hub hub) {
    this.hub = hub;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  void stop() {
    thread.interrupt();
  }

  synchronized List<Sample> after(long number) {
    return samples.stream().filter(sample -> sample.number > number).toList();
  }

  synchronized List<Swap> swaps() {
    return List.copyOf(swaps);
  }

  /** Says which strategy is active now. */
  synchronized void note(String active) {
    if (strategy != null && !strategy.equals(active)) {
      keep(swaps, new Swap(now(), active));
    }
    strategy = active;
  }

  private static double now() {
    return (double) System.currentTimeMillis() / 1e3;
  }

  private void run() {
    try {
      HubStatus before = hub.status();
      note(before.strategy());
      long beforeNanos = System.nanoTime();
      for (long number = 1; ; number++) {
        Thread.sleep(1000);
        HubStatus now = hub.status();
        long nanos = System.nanoTime();
        note(now.strategy());
        keep(samples, sample(number, before, now, (double) (nanos - beforeNanos) / 1e9));
        before = now;
        beforeNanos = nanos;
      }
    } catch (InterruptedException | IngestClosedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized <T> void keep(Deque<T> kept, T latest) {
    kept.add(latest);
    if (kept.size() > KEPT) {
      kept.remove();
    }
  }

  private static Sample sample(long number, HubStatus before, HubStatus now, double seconds) {
    // Counts start afresh when the store is replaced.
    ToDoubleFunction<ToLongFunction<HubStatus>> rate =
        count -> (double) Math.max(0, count.applyAsLong(now) - count.applyAsLong(before)) / seconds;
    MemoryStats memory = now.memory();
    return new Sample(
        number,
        now(),
        rate.applyAsDouble(status -> status.ingest().messages()),
        rate.applyAsDouble(status -> status.ingest().rows()),
        rate.applyAsDouble(status -> status.ingest().bytes()),
        Math.min(1, rate.applyAsDouble(status -> status.ingest().stalledNanos()) / 1e9),
        rate.applyAsDouble(status -> status.memory().collectedRows()),
        (double) now.latencyP50Nanos() / 1e9,
        (double) now.latencyP99Nanos() / 1e9,
        memory.queuedBytes(),
        memory.usedBytes(),
        memory.limitBytes(),
        now.journal() == null ? 0 : now.journal().bytes(),
        now.forwarding() == null ? 0 : now.forwarding().backlogBytes());
  }
}

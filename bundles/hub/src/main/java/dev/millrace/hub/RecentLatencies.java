package dev.millrace.hub;

import dev.millrace.api.ingest.Latencies;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The ingestion latencies of the last ten seconds. The pipeline's own histogram only grows, so this
 * keeps a copy from each tick of the hub's watcher and subtracts the oldest. Any thread may use it.
 */
final class RecentLatencies {
  /** At four ticks a second. */
  private static final int KEPT_TICKS = 40;

  /** Oldest first. */
  private final Deque<Latencies> copies = new ArrayDeque<>();

  /** Starts over with the histogram of a new pipeline. Call it before the other methods. */
  synchronized void restart(Engine engine) {
    copies.clear();
    copies.add(engine.metrics.latencies());
  }

  synchronized void tick(Engine engine) {
    copies.add(engine.metrics.latencies());
    if (copies.size() > KEPT_TICKS) {
      copies.remove();
    }
  }

  synchronized Latencies of(Engine engine) {
    return Latencies.NONE.plus(copies.element(), engine.metrics.latencies());
  }
}

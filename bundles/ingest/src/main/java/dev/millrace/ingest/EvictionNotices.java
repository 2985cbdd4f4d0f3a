package dev.millrace.ingest;

import dev.millrace.api.store.CollectionStep;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.log.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Warns of recordings and entities that were unloaded from memory entirely, at most once every ten
 * seconds. For one thread.
 */
final class EvictionNotices {
  private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final int MAX_NAMED = 5;

  private final Log log;
  private final List<String> named = new ArrayList<>();
  private long unnamed;
  private long entities;
  private long lastNanos = System.nanoTime() - INTERVAL_NANOS;

  EvictionNotices(Log log) {
    this.log = log;
  }

  void add(CollectionStep.Outcome outcome) {
    entities += outcome.entities();
    for (StoreId store : outcome.stores()) {
      if (named.size() < MAX_NAMED) {
        named.add(store.kind() + " " + store);
      } else {
        unnamed++;
      }
    }
  }

  void reportIfDue() {
    if ((named.isEmpty() && entities == 0) || System.nanoTime() - lastNanos < INTERVAL_NANOS) {
      return;
    }
    if (unnamed > 0) {
      named.add(unnamed + " more");
    }
    if (entities > 0) {
      named.add(entities == 1 ? "1 entity" : entities + " entities");
    }
    log.warn(
        "static data and last values need more than their share of the memory limit, so these were unloaded from memory, having been idle the longest: "
            + String.join(", ", named));
    named.clear();
    unnamed = 0;
    entities = 0;
    lastNanos = System.nanoTime();
  }
}

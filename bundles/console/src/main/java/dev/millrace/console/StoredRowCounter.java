package dev.millrace.console;

import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.read.Recordings;
import dev.millrace.chunk.error.MillraceException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Counts the recordings and rows that the hub has, as {@code list} does. That costs time, so it is
 * done only while a page asks, and in the background.
 */
final class StoredRowCounter {
  /**
   * The pause between counts is this many times as long as a count took, which keeps counting under
   * 2% of one core.
   */
  private static final int PATIENCE = 50;

  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(20);

  record Count(long recordings, long rows) {}

  private final Recordings recordings;
  private final AtomicBoolean counting = new AtomicBoolean();
  private final AtomicLong counts = new AtomicLong();
  private volatile @Nullable Count last;
  private volatile long dueNanos = System.nanoTime();

  StoredRowCounter(Recordings recordings) {
    this.recordings = recordings;
  }

  /**
   * Returns the last count, or null before the first is done. It starts a new count if one is due.
   */
  @Nullable Count get() {
    if (System.nanoTime() - dueNanos >= 0 && counting.compareAndSet(false, true)) {
      Thread thread = new Thread(this::count, "millrace-console-count");
      thread.setDaemon(true);
      thread.start();
    }
    return last;
  }

  private void count() {
    long start = System.nanoTime();
    try {
      List<RecordingSummary> all =
          recordings.list(recordings.ids().stream().filter(id -> !id.isBlueprint()).toList());
      last = new Count(all.size(), all.stream().mapToLong(RecordingSummary::rows).sum());
    } catch (MillraceException unknown) {
      last = null;
    } finally {
      // The first count also loads classes and indexes, and says nothing of the next.
      dueNanos =
          System.nanoTime()
              + (counts.getAndIncrement() == 0
                  ? 0
                  : Math.min(LONGEST_PAUSE_NANOS, PATIENCE * (System.nanoTime() - start)));
      counting.set(false);
    }
  }
}

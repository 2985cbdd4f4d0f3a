package dev.millrace.ingest;

/**
 * Measures the time in which at least one source waits for room. A wait counts while it lasts, so
 * that a long stall shows in the metrics at once. Any thread may use it.
 */
final class StallClock {
  private int waiting;
  private long sinceNanos;
  private long earlierNanos;

  synchronized void begin() {
    if (waiting++ == 0) {
      sinceNanos = System.nanoTime();
    }
  }

  synchronized void end() {
    earlierNanos += --waiting == 0 ? System.nanoTime() - sinceNanos : 0;
  }

  synchronized long nanos() {
    return earlierNanos + (waiting > 0 ? System.nanoTime() - sinceNanos : 0);
  }
}

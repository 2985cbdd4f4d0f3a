package dev.millrace.ingest;

/**
 * Runs while at least one source waits for room, so that a wait shows before it is over. Any thread
 * may use it.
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

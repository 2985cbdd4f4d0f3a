package dev.millrace.chunk;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Generates the two halves of row ids and chunk ids, which Rerun calls TUIDs (time-based unique
 * ids).
 */
final class Tuids {
  private static final long EPOCH_NANOS =
      System.currentTimeMillis() * 1_000_000 - System.nanoTime();
  private static final AtomicLong COUNTER =
      new AtomicLong(ThreadLocalRandom.current().nextLong() >>> 2);

  private Tuids() {}

  static long nanos() {
    return EPOCH_NANOS + System.nanoTime();
  }

  static long counter() {
    return COUNTER.incrementAndGet();
  }

  static long counters(int count) {
    return COUNTER.getAndAdd(count) + 1;
  }

  static String text(String prefix, long nanos, long counter) {
    HexFormat hex = HexFormat.of();
    return prefix + hex.withUpperCase().toHexDigits(nanos) + hex.toHexDigits(counter);
  }
}

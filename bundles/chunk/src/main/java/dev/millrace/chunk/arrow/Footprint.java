package dev.millrace.chunk.arrow;

import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that objects take on a 64-bit HotSpot JVM, so that the store can count its
 * memory.
 */
public final class Footprint {
  /** HotSpot compresses references while the heap is under 32 GiB. */
  private static final int REFERENCE = Runtime.getRuntime().maxMemory() < (32L << 30) ? 4 : 8;

  private Footprint() {}

  public static long object(int references, int primitiveBytes) {
    return align(12L + (long) references * REFERENCE + primitiveBytes);
  }

  public static long array(long bytes) {
    return align(16 + bytes);
  }

  public static long references(int count) {
    return array((long) count * REFERENCE);
  }

  /** The heap of an immutable list, without its elements. */
  public static long list(int size) {
    return size == 0 ? 0 : object(2, 0) + (size > 2 ? references(size) : 0);
  }

  public static long string(@Nullable String text) {
    return text == null ? 0 : object(1, 6) + array(text.length());
  }

  private static long align(long bytes) {
    return (bytes + 7) & -8;
  }
}

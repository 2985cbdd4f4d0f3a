package dev.millrace.itests;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

/** Measures the heap. The build picks a collector for the tests that leaves no garbage in place. */
public final class Heap {
  private Heap() {}

  /**
   * As the collector left it: the current usage would include other threads' allocation buffers.
   */
  public static long liveBytes() {
    System.gc();
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}

package dev.millrace.journal.directory;

import dev.millrace.internal.read.Lease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The files that readings still need, and that compaction must therefore not delete yet. Any thread
 * may use it.
 */
public final class Pins {
  private final Map<String, Integer> counts = new HashMap<>();

  /**
   * Looks something up in the manifest and pins its files, in one step. Compaction takes a file off
   * the manifest before it asks whether the file is pinned, so it cannot miss a reader.
   */
  public synchronized <T> T pin(Supplier<T> lookUp, Function<T, List<String>> files, Lease lease) {
    T found = lookUp.get();
    List<String> names = files.apply(found);
    names.forEach(name -> counts.merge(name, 1, Integer::sum));
    lease.onClose(() -> release(names));
    return found;
  }

  private synchronized void release(List<String> names) {
    names.forEach(
        name -> counts.computeIfPresent(name, (unused, count) -> count == 1 ? null : count - 1));
  }

  public synchronized boolean isPinned(String name) {
    return counts.containsKey(name);
  }
}

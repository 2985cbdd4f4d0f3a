package dev.millrace.console;

import dev.millrace.chunk.EntityPath;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Keeps the first few paths, in their natural order, of all that it is given. Comparing paths is
 * slow, and this compares most of them only once, where a sort would compare each many times.
 */
final class FirstPaths {
  private final long limit;
  private final NavigableSet<EntityPath> kept = new TreeSet<>();

  FirstPaths(long limit) {
    this.limit = limit;
  }

  void add(EntityPath path) {
    if (kept.size() < limit) {
      kept.add(path);
    } else if (limit > 0 && path.compareTo(kept.last()) < 0 && kept.add(path)) {
      kept.pollLast();
    }
  }

  List<EntityPath> toList() {
    return List.copyOf(kept);
  }
}

package dev.millrace.store;

import dev.millrace.chunk.arrow.Footprint;
import dev.millrace.store.index.AppendList;

/** How many Arrow bytes a store had been given by each of its commits, for paging by cursor. */
final class CommitLog {
  static final CommitLog EMPTY = new CommitLog(AppendList.empty());

  private record Entry(long commit, long totalBytes) {}

  private final AppendList<Entry> entries;

  private CommitLog(AppendList<Entry> entries) {
    this.entries = entries;
  }

  CommitLog plus(long commit, long bytes) {
    return bytes == 0
        ? this
        : new CommitLog(entries.plus(new Entry(commit, total(entries.size()) + bytes)));
  }

  private long total(int count) {
    return count == 0 ? 0 : entries.get(count - 1).totalBytes();
  }

  /** The last commit of the page after a cursor, or {@code newest} if that page is the last. */
  long pageEnd(long cursor, long maxBytes, long newest) {
    int done = entries.countAtMost(Entry::commit, cursor);
    long budget = total(done) + Math.min(maxBytes, Long.MAX_VALUE / 2);
    int count = Math.max(done + 1, entries.countAtMost(Entry::totalBytes, budget));
    return count >= entries.size() ? newest : entries.get(count - 1).commit();
  }

  long heapBytes() {
    return Footprint.object(1, 0) + entries.heapBytes() + entries.size() * Footprint.object(0, 20);
  }
}

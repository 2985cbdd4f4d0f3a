package dev.millrace.api.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Timeline;
import org.jspecify.annotations.Nullable;

/**
 * Cells that came into the store, or left it. Additions less deletions are what the store holds:
 * repeats, static cells that lose on arrival, and compaction make no events. Cells may leave in
 * other chunks than they came in.
 *
 * @param chunk the cells, sorted by row id. It is immutable, and may be kept.
 * @param commit the commit that made the change, or that of the snapshot which is being replayed
 * @param timeline for a partitioned subscriber, which of the chunk's timelines this delivery is
 *     for; null for static data, and for other subscribers
 */
public record StoreEvent(
    Kind kind, StoreId store, Chunk chunk, long commit, @Nullable Timeline timeline) {
  /** Which way the cells went. */
  public enum Kind {
    ADDITION,
    DELETION
  }

  public boolean isAddition() {
    return kind == Kind.ADDITION;
  }
}

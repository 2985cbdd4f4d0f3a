package dev.millrace.api.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Timeline;
import org.jspecify.annotations.Nullable;

/**
 * Cells that came into the in-memory store, or left it. All additions minus all deletions equal
 * what the store holds. So there are no events for repeated cells, for static cells that arrive
 * older than the stored value, or for compaction. A deletion may group cells into other chunks than
 * their addition did.
 *
 * @param chunk the cells, sorted by row id. It is immutable, and may be kept.
 * @param commit the commit that made the change, or that of the snapshot which is being replayed
 * @param timeline for a partitioned subscriber, which of the chunk's timelines this delivery is
 *     for; null for static data, and for other subscribers
 */
public record StoreEvent(
    Kind kind, StoreId store, Chunk chunk, long commit, @Nullable Timeline timeline) {
  /** Whether the cells came or left. */
  public enum Kind {
    ADDITION,
    DELETION
  }

  public boolean isAddition() {
    return kind == Kind.ADDITION;
  }
}

package dev.millrace.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tallies what one commit has changed in one partition so far. */
final class PartitionCommit {
  /** About what a small chunk takes beyond its values. */
  static final int CHUNK_OVERHEAD_BYTES = 1024;

  final long commit;
  final List<StoreEvent> events = new ArrayList<>();
  long eventBytes;
  long rows;
  long droppedCells;

  long temporalRows;

  /** About the heap of what was deleted. */
  long freedBytes;

  private @Nullable StoreId store;

  PartitionCommit(long commit) {
    this.commit = commit;
  }

  /** Says which store the following changes are to. */
  void turnTo(StoreId next) {
    store = next;
  }

  void added(Chunk chunk) {
    rows += chunk.rowCount();
    temporalRows += chunk.isStatic() ? 0 : chunk.rowCount();
    record(StoreEvent.Kind.ADDITION, chunk);
  }

  void deleted(Chunk chunk) {
    freedBytes += chunk.bytes() + CHUNK_OVERHEAD_BYTES;
    record(StoreEvent.Kind.DELETION, chunk);
  }

  private void record(StoreEvent.Kind kind, Chunk chunk) {
    events.add(new StoreEvent(kind, requireNonNull(store), chunk, commit, null));
    eventBytes += chunk.bytes() + CHUNK_OVERHEAD_BYTES;
  }
}

package dev.millrace.journal;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.read.ListedStore;
import dev.millrace.journal.directory.Placements;
import java.util.List;

/** Chunks that a hub with a higher memory limit has stored, and that this one cannot load. */
final class LargeChunks {
  private LargeChunks() {}

  /** The part itself if it has none, and otherwise the rest of it, with a horizon that says so. */
  static ChunkSource without(Placements.Placed place, ChunkSource part, MemoryBudget memory) {
    // Format 1 gives only an estimate of a part's size.
    if (place.part().memoryBytes() <= memory.readableChunk() && !place.segment().mayRepeat()) {
      return part;
    }
    ListedStore rest = new ListedStore(part.id());
    rest.info = part.info();
    rest.activation = part.activation();
    for (EntityPath entity : part.entities()) {
      for (ChunkHandle chunk : part.chunks(entity)) {
        if (chunk.loadedBytes() <= memory.readableChunk()) {
          rest.add(entity, List.of(chunk));
        } else {
          rest.horizon = Horizon.UNKNOWN_LOSS;
        }
      }
    }
    return rest.horizon.isNone() ? part : rest;
  }
}

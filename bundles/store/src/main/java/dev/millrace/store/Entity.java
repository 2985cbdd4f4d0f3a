package dev.millrace.store;

import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.store.index.PersistentMap;
import dev.millrace.store.index.StoredChunk;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * One entity's data as of one commit.
 *
 * @param statics by component, the one-row chunk that holds its winning cell and no losing one
 */
record Entity(
    EntityPath path,
    PersistentMap<ChunkSchema, Track> tracks,
    PersistentMap<String, StoredChunk> statics) {

  /** Each once, although one may hold several components. */
  List<StoredChunk> staticRows() {
    return List.copyOf(new LinkedHashSet<>(statics.values()));
  }
}

package dev.millrace.store;

import dev.millrace.api.store.CellRef;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.store.index.PersistentMap;
import dev.millrace.store.index.StoredChunk;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entity's data as of one commit.
 *
 * @param statics by component, the one-row chunk that holds its winning cell and no losing one
 * @param staticFrames by child frame and kind of transform, the static cells that describe it
 */
record Entity(
    EntityPath path,
    PersistentMap<ChunkSchema, Track> tracks,
    PersistentMap<String, StoredChunk> statics,
    PersistentMap<String, StoredChunk> staticFrames) {

  /** The static rows. Each is listed once, even if it holds several components. */
  List<StoredChunk> staticRows() {
    return Stream.concat(statics.values().stream().distinct(), staticFrames.values().stream())
        .toList();
  }

  @Nullable CellRef staticCell(String component) {
    StoredChunk row = statics.get(component);
    CellRef best =
        row == null ? null : new CellRef(row.chunk(), 0, row.schema().componentIndex(component));
    for (StoredChunk frame :
        staticFrames.size() == 0 ? List.<StoredChunk>of() : staticFrames.values()) {
      int column = frame.schema().componentIndex(component);
      best = CellRef.later(best, column < 0 ? null : new CellRef(frame.chunk(), 0, column), "");
    }
    return best;
  }
}

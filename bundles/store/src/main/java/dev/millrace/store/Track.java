package dev.millrace.store;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkRun;
import dev.millrace.api.store.RowRun;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Footprint;
import dev.millrace.store.index.AppendList;
import dev.millrace.store.index.SealedChunks;
import dev.millrace.store.index.StoredChunk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entity's temporal rows of one schema, as of one commit. No row id occurs twice in it.
 *
 * @param open the chunk that is still growing, as far as this commit saw it
 * @param openBytes the heap of that chunk and of its writer
 * @param highest the greatest row id in it
 */
record Track(
    ChunkSchema schema,
    SealedChunks sealed,
    @Nullable StoredChunk open,
    long openBytes,
    RowId highest) {
  long heapBytes() {
    return Footprint.object(4, 8) + Footprint.object(0, 20) + sealed.heapBytes() + openBytes;
  }

  /**
   * Adds the chunks that may have rows of the commits above {@code after} and up to {@code upTo}.
   */
  void addChunks(List<? super StoredChunk> target, long after, long upTo) {
    AppendList<StoredChunk> chunks = sealed.chunks();
    int end = Math.min(chunks.size(), chunks.countAtMost(StoredChunk::lastCommit, upTo) + 1);
    for (int i = chunks.countAtMost(StoredChunk::lastCommit, after); i < end; i++) {
      target.add(chunks.get(i));
    }
    if (open != null) {
      target.add(open);
    }
  }

  @Nullable CellRef latest(String component, String timeline, long time) {
    int column = schema.componentIndex(component);
    int axis = column < 0 ? -1 : schema.timelineIndex(timeline);
    if (axis < 0) {
      return null;
    }
    CellRef recent =
        open == null ? null : ChunkRun.latestIn(open.chunk(), component, timeline, time);
    return CellRef.later(sealed.latest(column, axis, time), recent, timeline);
  }

  void addRuns(String timeline, TimeRange range, List<RowRun> target) {
    int axis = schema.timelineIndex(timeline);
    if (axis >= 0) {
      sealed.addRuns(axis, range, target);
      if (open != null && open.chunk().times(axis).range().overlaps(range)) {
        target.add(new ChunkRun(open, timeline, range));
      }
    }
  }
}

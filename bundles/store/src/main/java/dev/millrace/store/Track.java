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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entity's temporal rows of one schema, as of one commit. No row id occurs twice in it.
 *
 * @param remnants the rows that remain of sealed chunks whose other rows were removed from memory.
 *     They are few, and in no index.
 * @param open the chunk that is still growing, as far as this commit saw it
 * @param openBytes the heap of that chunk and of its writer
 * @param highest the greatest row id in it
 */
record Track(
    ChunkSchema schema,
    List<StoredChunk> remnants,
    long remnantBytes,
    SealedChunks sealed,
    @Nullable StoredChunk open,
    long openBytes,
    RowId highest) {
  static Track empty(ChunkSchema schema, RowId first) {
    return new Track(schema, List.of(), 0, SealedChunks.NONE, null, 0, first);
  }

  /** With one more sealed chunk, and no open one. */
  Track sealing(StoredChunk chunk, RowId last) {
    return new Track(schema, remnants, remnantBytes, sealed.plus(chunk), null, 0, higher(last));
  }

  Track showing(StoredChunk view, long bytes, RowId last) {
    return new Track(schema, remnants, remnantBytes, sealed, view, bytes, higher(last));
  }

  Track trimmed(List<StoredChunk> left, SealedChunks rest) {
    long bytes =
        Footprint.list(left.size()) + left.stream().mapToLong(StoredChunk::heapBytes).sum();
    return new Track(schema, left, bytes, rest, open, openBytes, highest);
  }

  private RowId higher(RowId id) {
    return id.compareTo(highest) >= 0 ? id : highest;
  }

  boolean isEmpty() {
    return remnants.isEmpty() && sealed.chunks().size() == 0 && open == null;
  }

  long heapBytes() {
    return Footprint.object(5, 16)
        + Footprint.object(0, 20)
        + remnantBytes
        + sealed.heapBytes()
        + openBytes;
  }

  /**
   * Adds the chunks that may have rows of the commits above {@code after} and up to {@code upTo}.
   */
  void addChunks(List<? super StoredChunk> target, long after, long upTo) {
    target.addAll(remnants);
    AppendList<StoredChunk> chunks = sealed.chunks();
    int end = Math.min(chunks.size(), chunks.countAtMost(StoredChunk::lastCommit, upTo) + 1);
    for (int i = chunks.countAtMost(StoredChunk::lastCommit, after); i < end; i++) {
      target.add(chunks.get(i));
    }
    if (open != null) {
      target.add(open);
    }
  }

  /** The first commit above the given one that has rows here; the greatest long if none has. */
  long firstCommitAfter(long commit) {
    List<StoredChunk> chunks = new ArrayList<>();
    addChunks(chunks, commit, commit);
    return chunks.stream()
        .mapToLong(chunk -> chunk.firstCommitAfter(commit))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /**
   * Returns the commit at which to stop, so that the sealed chunks after the commit {@code after}
   * add up to about {@code maxBytes} or {@code maxRows}. The result is above {@code after}, and is
   * either {@code upTo} or the last commit of an earlier chunk.
   */
  static long stretchEnd(List<Track> tracks, long after, long upTo, long maxBytes, long maxRows) {
    long end = upTo;
    for (Track track : tracks) {
      AppendList<StoredChunk> chunks = track.sealed.chunks();
      long bytes = 0;
      long rows = 0;
      for (int i = chunks.countAtMost(StoredChunk::lastCommit, after);
          i < chunks.size() && chunks.get(i).lastCommit() < end;
          i++) {
        bytes += chunks.get(i).chunk().bytes();
        rows += chunks.get(i).rowCount();
        if (bytes >= maxBytes / tracks.size() || rows >= maxRows / tracks.size()) {
          end = chunks.get(i).lastCommit();
        }
      }
    }
    return end;
  }

  @Nullable CellRef latest(String component, String timeline, long time) {
    int column = schema.componentIndex(component);
    int axis = column < 0 ? -1 : schema.timelineIndex(timeline);
    if (axis < 0) {
      return null;
    }
    CellRef recent =
        open == null ? null : ChunkRun.latestIn(open.chunk(), component, timeline, time);
    CellRef best = CellRef.later(sealed.latest(column, axis, time), recent, timeline);
    for (int i = 0; i < remnants.size(); i++) {
      best =
          CellRef.later(
              best,
              ChunkRun.latestIn(remnants.get(i).chunk(), component, timeline, time),
              timeline);
    }
    return best;
  }

  void addRuns(String timeline, TimeRange range, List<RowRun> target) {
    int axis = schema.timelineIndex(timeline);
    if (axis >= 0) {
      sealed.addRuns(axis, range, target);
      for (StoredChunk chunk : unindexed()) {
        if (chunk.chunk().times(axis).range().overlaps(range)) {
          target.add(new ChunkRun(chunk, timeline, range));
        }
      }
    }
  }

  /** The remnants and the open chunk. */
  List<StoredChunk> unindexed() {
    return open == null
        ? remnants
        : remnants.isEmpty()
            ? List.of(open)
            : Stream.concat(remnants.stream(), Stream.of(open)).toList();
  }
}

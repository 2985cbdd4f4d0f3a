package dev.millrace.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.LastValues;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TimeColumn;
import dev.millrace.store.index.AppendList;
import dev.millrace.store.index.StoredChunk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Removes one entity's rows up to a commit from its tracks, except for the rows that {@link
 * LastValues} keeps.
 */
final class EntityTrimmer {
  private final long upTo;
  private final LastValues lastValues = new LastValues(null);
  private final Map<StoredChunk, BitSet> due = new HashMap<>();
  private final Map<Chunk, BitSet> kept;

  /** The heap of the chunks that hold nothing but kept rows, over the tracks applied so far. */
  long keptBytes;

  /** The greatest id of the rows that those tracks have lost. */
  @Nullable RowId highestGone;

  /** No track may have an open chunk with rows that are due. */
  EntityTrimmer(List<Track> tracks, long upTo, ShardWriter shard) {
    this.upTo = upTo;
    for (Track track : tracks) {
      for (StoredChunk chunk : candidates(track)) {
        BitSet rows = chunk.rows(0, upTo);
        due.put(chunk, rows);
        lastValues.offer(chunk.chunk(), rows);
        raiseHorizon(chunk.chunk(), rows, shard);
      }
    }
    kept = lastValues.rows();
  }

  private List<StoredChunk> candidates(Track track) {
    List<StoredChunk> chunks = new ArrayList<>(track.remnants());
    AppendList<StoredChunk> sealed = track.sealed().chunks();
    for (int i = sealed.first();
        i < sealed.size() && sealed.get(i).firstCommitAfter(0) <= upTo;
        i++) {
      chunks.add(sealed.get(i));
    }
    return chunks;
  }

  private static void raiseHorizon(Chunk chunk, BitSet rows, ShardWriter shard) {
    for (int i = 0; i < chunk.schema().timelineCount() && !rows.isEmpty(); i++) {
      TimeColumn times = chunk.times(i);
      long latest =
          times.isSorted()
              ? times.at(rows.length() - 1)
              : rows.stream().mapToLong(times::at).max().orElseThrow();
      shard.raiseHorizon(chunk.schema().timelines().get(i).name(), latest);
    }
  }

  /** Returns one of the tracks without the rows that are removed. */
  Track apply(Track track, PartitionCommit tally) {
    List<StoredChunk> candidates = candidates(track);
    List<StoredChunk> remnants = new ArrayList<>();
    for (StoredChunk chunk : candidates) {
      BitSet gone = requireNonNull(due.get(chunk));
      gone.andNot(kept.getOrDefault(chunk.chunk(), new BitSet()));
      if (!gone.isEmpty()) {
        Chunk deleted = Chunks.filter(chunk.chunk(), gone);
        highestGone = RowId.max(highestGone, RowIdRange.of(deleted).last());
        tally.deleted(deleted);
      }
      StoredChunk rest = chunk.without(gone);
      if (rest != null) {
        remnants.add(rest);
        keptBytes += rest.lastCommit() <= upTo ? rest.heapBytes() : 0;
      }
    }
    return track.trimmed(
        List.copyOf(remnants),
        track.sealed().withoutOldest(candidates.size() - track.remnants().size()));
  }
}

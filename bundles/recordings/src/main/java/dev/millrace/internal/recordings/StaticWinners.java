package dev.millrace.internal.recordings;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.ChildFrames;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.LastValues;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.internal.read.ResidentChunk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides which of an entity's static cells count, by the same rules as the store. */
final class StaticWinners {
  private StaticWinners() {}

  /**
   * Returns chunks that hold only the current static cells. Chunks that had to be loaded to decide
   * stay in memory.
   */
  static List<ChunkHandle> of(List<ChunkHandle> chunks) {
    if (areUncontested(chunks)) {
      return chunks;
    }
    List<ChunkHandle> newestFirst = new ArrayList<>(chunks);
    if (chunks.stream().allMatch(chunk -> chunk.rowIds() != null)) {
      newestFirst.sort(
          Comparator.comparing((ChunkHandle chunk) -> requireNonNull(chunk.rowIds()).last())
              .reversed());
    }
    LastValues winners = new LastValues(null);
    Map<String, RowId> best = new HashMap<>();
    for (ChunkHandle handle : newestFirst) {
      if (!hasLost(handle, best)) {
        Chunk chunk = handle.load();
        winners.offer(chunk);
        noteBest(chunk, best);
      }
    }
    return winners.chunks().stream().<ChunkHandle>map(ResidentChunk::new).toList();
  }

  /** The usual case, in which each component was logged once. */
  private static boolean areUncontested(List<ChunkHandle> chunks) {
    Set<String> seen = new HashSet<>();
    return chunks.stream()
        .allMatch(
            chunk ->
                chunk.rowCount() == 1
                    && chunk.schema().components().stream()
                        .allMatch(component -> seen.add(component.name())));
  }

  /**
   * A transform that names its frame competes only with that frame's, which takes loading to tell.
   */
  private static boolean hasLost(ChunkHandle chunk, Map<String, RowId> best) {
    RowIdRange ids = chunk.rowIds();
    return ids != null
        && ChildFrames.column(chunk.schema()) < 0
        && chunk.schema().components().stream()
            .map(component -> best.get(component.name()))
            .allMatch(rival -> rival != null && rival.compareTo(ids.last()) > 0);
  }

  private static void noteBest(Chunk chunk, Map<String, RowId> best) {
    for (int column = 0;
        ChildFrames.column(chunk.schema()) < 0 && column < chunk.schema().componentCount();
        column++) {
      int row = chunk.rowCount() - 1;
      while (row >= 0 && chunk.cells(column).isNull(row)) {
        row--;
      }
      if (row >= 0) {
        best.merge(chunk.schema().components().get(column).name(), chunk.rowId(row), RowId::max);
      }
    }
  }
}

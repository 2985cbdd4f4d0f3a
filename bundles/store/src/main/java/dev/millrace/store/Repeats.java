package dev.millrace.store;

import dev.millrace.api.store.CellRef;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.RepeatedCells;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TableRowIds;
import dev.millrace.store.index.StoredChunk;
import java.util.ArrayList;
import java.util.List;

/** Takes the cells that are stored already out of an arriving chunk. */
final class Repeats {
  private Repeats() {}

  /**
   * Returns the chunk's new cells. What is left of a row whose id is known comes in a chunk of
   * exactly those components. No track with that schema can have the id, or one of these cells
   * would be a repeat; so ids stay unique within each track.
   */
  static List<Chunk> remove(Chunk chunk, List<Track> tracks, PartitionCommit tally) {
    RepeatedCells repeats = new RepeatedCells(chunk);
    RowId first = chunk.rowId(0);
    if (TableRowIds.areIn(chunk)) {
      tracks.forEach(track -> searchOtherSendings(chunk, track, repeats));
    }
    for (Track track : tracks) {
      int[] columns =
          track.highest().compareTo(first) < 0 ? null : repeats.columnsIn(track.schema());
      if (columns == null) {
        continue;
      }
      for (int row = 0; row < chunk.rowCount(); row++) {
        CellRef stored = track.sealed().find(chunk, row);
        if (stored != null) {
          repeats.match(row, stored.chunk(), stored.row(), columns);
        }
      }
      for (StoredChunk loose : track.unindexed()) {
        repeats.search(loose.chunk());
      }
    }
    tally.droppedCells += repeats.count();
    return repeats.remainder();
  }

  private static void searchOtherSendings(Chunk chunk, Track track, RepeatedCells repeats) {
    List<StoredChunk> stored = new ArrayList<>();
    if (repeats.columnsIn(track.schema()) != null) {
      track.addChunks(stored, 0, Long.MAX_VALUE);
    }
    for (StoredChunk candidate : stored) {
      if (TableRowIds.mayRepeat(chunk, candidate::rowIds, candidate::range)) {
        repeats.searchOtherSendings(candidate.chunk());
      }
    }
  }
}

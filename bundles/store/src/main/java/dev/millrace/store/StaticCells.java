package dev.millrace.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkAppender;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.store.index.PersistentMap;
import dev.millrace.store.index.StoredChunk;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.TreeMap;

/** An entity's static data: per component, the cell with the greatest row id, and no other. */
final class StaticCells {
  private final EntityPath path;
  private final SchemaPool schemas;
  private PersistentMap<String, StoredChunk> rows = PersistentMap.empty();
  private long rowBytes;

  StaticCells(EntityPath path, SchemaPool schemas) {
    this.path = path;
    this.schemas = schemas;
  }

  PersistentMap<String, StoredChunk> rows() {
    return rows;
  }

  long heapBytes() {
    return rows.heapBytes() + rowBytes;
  }

  /** Takes a chunk that is sorted by row id. */
  void add(Chunk chunk, Tally tally) {
    Map<Integer, BitSet> winnersByRow = new TreeMap<>();
    Map<StoredChunk, BitSet> survivors = new HashMap<>();
    for (int column = 0; column < chunk.schema().componentCount(); column++) {
      Column cells = chunk.cells(column);
      int row = chunk.rowCount() - 1;
      while (row >= 0 && cells.isNull(row)) {
        row--;
      }
      String name = chunk.schema().components().get(column).name();
      StoredChunk held = rows.get(name);
      boolean wins = row >= 0 && (held == null || chunk.compareRowIds(row, held.chunk(), 0) > 0);
      tally.droppedCells += cells.length() - cells.nullCount() - (wins ? 1 : 0);
      if (wins) {
        winnersByRow.computeIfAbsent(row, unused -> new BitSet()).set(column);
        if (held != null) {
          survivors
              .computeIfAbsent(held, StaticCells::allColumns)
              .clear(held.schema().componentIndex(name));
        }
      }
    }

    for (Map.Entry<StoredChunk, BitSet> old : survivors.entrySet()) {
      BitSet lost = allColumns(old.getKey());
      lost.andNot(old.getValue());
      tally.deleted(old.getKey().chunk().select(lost));
      if (!old.getValue().isEmpty()) {
        keep(old.getKey().chunk(), 0, old.getValue(), old.getKey().lastCommit());
      }
      rowBytes -= old.getKey().heapBytes();
      schemas.release(old.getKey().schema());
    }
    for (Map.Entry<Integer, BitSet> winner : winnersByRow.entrySet()) {
      tally.added(keep(chunk, winner.getKey(), winner.getValue(), tally.commit));
    }
  }

  private static BitSet allColumns(StoredChunk row) {
    BitSet columns = new BitSet();
    columns.set(0, row.schema().componentCount());
    return columns;
  }

  /** Copies some cells of a row, so that nothing else of its chunk is kept alive. */
  private Chunk keep(Chunk source, int row, BitSet columns, long commit) {
    Chunk selected = source.select(columns);
    ChunkAppender copy = new ChunkAppender(path, schemas.acquire(selected.schema()));
    copy.append(selected, row, row + 1);
    StoredChunk stored = StoredChunk.of(copy.build(), commit);
    for (ComponentSpec component : stored.schema().components()) {
      rows = rows.with(component.name(), stored);
    }
    rowBytes += stored.heapBytes();
    return stored.chunk();
  }

  void discard(Tally tally) {
    for (StoredChunk row : new HashSet<>(rows.values())) {
      tally.deleted(row.chunk());
      schemas.release(row.schema());
    }
  }
}

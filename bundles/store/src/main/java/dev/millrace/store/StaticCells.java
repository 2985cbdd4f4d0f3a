package dev.millrace.store;

import dev.millrace.chunk.ChildFrames;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkAppender;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TableRowIds;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.store.index.PersistentMap;
import dev.millrace.store.index.StoredChunk;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * An entity's static data: per component the cell with the greatest row id, and per {@link
 * ChildFrames frame} the transform with the greatest row id.
 */
final class StaticCells {
  private final EntityPath path;
  private final SchemaPool schemas;
  private PersistentMap<String, StoredChunk> rows = PersistentMap.empty();
  private PersistentMap<String, StoredChunk> frames = PersistentMap.empty();
  private long rowBytes;

  StaticCells(EntityPath path, SchemaPool schemas) {
    this.path = path;
    this.schemas = schemas;
  }

  PersistentMap<String, StoredChunk> rows() {
    return rows;
  }

  PersistentMap<String, StoredChunk> frames() {
    return frames;
  }

  long heapBytes() {
    return rows.heapBytes() + frames.heapBytes() + rowBytes;
  }

  /** Takes a chunk that is sorted by row id. */
  void add(Chunk chunk, PartitionCommit tally) {
    BitSet all = new BitSet();
    all.set(0, chunk.rowCount());
    for (ChildFrames.Part part : ChildFrames.parts(chunk, all)) {
      String frame = part.frame();
      if (frame != null) {
        part.rows().stream().forEach(row -> addFrame(frame, chunk, row, part.columns(), tally));
      } else {
        boolean allColumns = part.columns().cardinality() == chunk.schema().componentCount();
        addCells(
            Chunks.filter(allColumns ? chunk : chunk.select(part.columns()), part.rows()), tally);
      }
    }
  }

  /** A frame's cells in one row are one transform, which replaces the one before it whole. */
  private void addFrame(String frame, Chunk chunk, int row, BitSet own, PartitionCommit tally) {
    BitSet columns = new BitSet();
    own.stream().filter(column -> !chunk.cells(column).isNull(row)).forEach(columns::set);
    StoredChunk held = frames.get(frame);
    if (held != null && !replaces(chunk, row, held)) {
      tally.droppedCells += columns.cardinality();
      return;
    }
    if (held != null) {
      tally.deleted(held.chunk());
      release(held);
    }
    StoredChunk stored = copy(chunk, row, columns, tally.commit);
    frames = frames.with(frame, stored);
    tally.added(stored.chunk());
  }

  /**
   * Whether a row replaces the stored one. A table that is sent again has higher ids, but its
   * repeated rows replace nothing.
   */
  private static boolean replaces(Chunk chunk, int row, StoredChunk held) {
    return chunk.compareRowIds(row, held.chunk(), 0) > 0
        && (chunk.rowIds().getHalf(row, 1) != held.chunk().rowIds().getHalf(0, 1)
            || TableRowIds.identity(chunk, row) != TableRowIds.identity(held.chunk(), 0));
  }

  private void release(StoredChunk row) {
    rowBytes -= row.heapBytes();
    schemas.release(row.schema());
  }

  private void addCells(Chunk chunk, PartitionCommit tally) {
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
      boolean wins = row >= 0 && (held == null || replaces(chunk, row, held));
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
      release(old.getKey());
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

  private Chunk keep(Chunk source, int row, BitSet columns, long commit) {
    StoredChunk stored = copy(source, row, columns, commit);
    for (ComponentSpec component : stored.schema().components()) {
      rows = rows.with(component.name(), stored);
    }
    return stored.chunk();
  }

  /** Copies some cells of a row, so that nothing else of its chunk is kept alive. */
  private StoredChunk copy(Chunk source, int row, BitSet columns, long commit) {
    Chunk selected =
        columns.cardinality() == source.schema().componentCount() ? source : source.select(columns);
    ChunkAppender copy = new ChunkAppender(path, schemas.acquire(selected.schema()));
    copy.append(selected, row, row + 1);
    StoredChunk stored = StoredChunk.of(copy.build(), commit);
    rowBytes += stored.heapBytes();
    return stored;
  }

  void discard(PartitionCommit tally) {
    for (StoredChunk row : new Entity(path, PersistentMap.empty(), rows, frames).staticRows()) {
      tally.deleted(row.chunk());
      schemas.release(row.schema());
    }
  }
}

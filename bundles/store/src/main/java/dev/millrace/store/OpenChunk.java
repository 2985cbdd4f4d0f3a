package dev.millrace.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkAppender;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.arrow.Footprint;
import dev.millrace.store.index.StoredChunk;
import java.util.Arrays;

/** The growing last chunk of a {@link Track}, into which small arriving chunks are merged. */
final class OpenChunk {
  static final int MAX_ROWS = 4096;

  /** Readers scan an open chunk that is out of order, so it is kept shorter. */
  static final int MAX_ROWS_IF_UNSORTED = 1024;

  static final long MAX_BYTES = 1 << 20;

  final ChunkSchema schema;
  private final ChunkAppender rows;
  private long[] commitRuns = new long[2];
  private int runCount;
  private long lastCommit = -1;

  /** The greatest row id here. */
  RowId highest;

  /** Whether it has rows that its track does not show yet. */
  boolean changed;

  OpenChunk(EntityPath entity, ChunkSchema schema, RowId first) {
    this.schema = schema;
    this.rows = new ChunkAppender(entity, schema);
    this.highest = first;
  }

  /** Appends as many of a sorted chunk's rows as fit, and returns where it stopped. */
  int append(Chunk chunk, int from, long commit) {
    int maxRows = rows.isSorted() && chunk.isSortedByTime() ? MAX_ROWS : MAX_ROWS_IF_UNSORTED;
    int to = Chunks.fit(chunk, from, maxRows - rows.rowCount(), MAX_BYTES - rows.bytes());
    to = rows.rowCount() == 0 ? Math.max(to, from + 1) : to;
    if (to == from || !rows.accepts(chunk)) {
      return from;
    }
    if (commit != lastCommit) {
      if (runCount == commitRuns.length) {
        commitRuns = Arrays.copyOf(commitRuns, runCount * 2);
      }
      commitRuns[runCount++] = StoredChunk.run(commit, rows.rowCount());
      lastCommit = commit;
    }
    rows.append(chunk, from, to);
    RowId last = chunk.rowId(to - 1);
    highest = last.compareTo(highest) > 0 ? last : highest;
    changed = true;
    return to;
  }

  boolean isFull() {
    return rows.rowCount() >= (rows.isSorted() ? MAX_ROWS : MAX_ROWS_IF_UNSORTED)
        || rows.bytes() >= MAX_BYTES;
  }

  long firstCommit() {
    return StoredChunk.commitOf(commitRuns[0]);
  }

  long lastCommit() {
    return lastCommit;
  }

  StoredChunk view() {
    return new StoredChunk(rows.view(), commitRuns, runCount, lastCommit);
  }

  /** The rows in row-id order, with no spare room. */
  StoredChunk seal() {
    StoredChunk view = view();
    return view.chunk().isSortedByRowId()
        ? new StoredChunk(rows.build(), Arrays.copyOf(commitRuns, runCount), runCount, lastCommit)
        : view.sorted();
  }

  /** The heap that it takes beyond a current {@link #view}. */
  long overheadBytes() {
    return Footprint.object(4, 13) + rows.overheadBytes();
  }
}

package dev.millrace.store;

import dev.millrace.chunk.Chunk;

/** One partition's share of one commit: its number, and what has come of it so far. */
final class Tally {
  final long commit;
  long rows;
  long droppedCells;

  /** The Arrow bytes of the rows. */
  long addedBytes;

  Tally(long commit) {
    this.commit = commit;
  }

  void added(Chunk chunk) {
    rows += chunk.rowCount();
    addedBytes += chunk.bytes();
  }
}

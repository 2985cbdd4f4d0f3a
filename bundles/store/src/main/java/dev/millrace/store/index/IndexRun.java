package dev.millrace.store.index;

import dev.millrace.api.store.RowRun;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;

/** A run of an index, as queries walk it. */
final class IndexRun implements RowRun {
  private static final int SHORT_SCAN = 100;

  private final RunCursor cursor;
  private final ChunkSchema schema;
  private final long earliest;
  private final long latest;
  private boolean started;
  private long steps;

  /** The cursor stands on the first row to give. */
  IndexRun(RunCursor cursor, long latest) {
    this.cursor = cursor;
    this.schema = cursor.chunk().schema();
    this.earliest = cursor.key;
    this.latest = latest;
  }

  @Override
  public ChunkSchema schema() {
    return schema;
  }

  @Override
  public long earliest() {
    return earliest;
  }

  @Override
  public boolean next() {
    if (started && !cursor.isDone()) {
      // A long scan reads its keys faster from an array.
      if (++steps > SHORT_SCAN) {
        cursor.keys();
      }
      cursor.skip(1);
    }
    started = true;
    return !cursor.isDone() && cursor.key <= latest;
  }

  @Override
  public int skipRising(int most, long before) {
    int count = steps > SHORT_SCAN ? cursor.rising(most, latest < before ? latest + 1 : before) : 0;
    cursor.skip(count);
    return count;
  }

  @Override
  public Chunk chunk() {
    return cursor.chunk();
  }

  @Override
  public int row() {
    return cursor.row();
  }

  @Override
  public long time() {
    return cursor.key;
  }
}

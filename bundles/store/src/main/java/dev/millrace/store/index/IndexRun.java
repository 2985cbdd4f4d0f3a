package dev.millrace.store.index;

import dev.millrace.api.store.RowRun;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;

/** A run of an index, as queries walk it. */
final class IndexRun implements RowRun {
  private final RunCursor cursor;
  private final ChunkSchema schema;
  private final long earliest;
  private final long latest;
  private boolean started;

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
      cursor.skip(1);
    }
    started = true;
    return !cursor.isDone() && cursor.key <= latest;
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

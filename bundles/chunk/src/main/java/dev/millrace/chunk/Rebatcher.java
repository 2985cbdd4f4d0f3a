package dev.millrace.chunk;

import dev.millrace.chunk.error.Limits;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges and splits a sequence of chunks, so that the resulting chunks are as large as the {@link
 * ChunkLimits} allow. Consecutive chunks are merged when they have the same entity and schema. Each
 * resulting chunk is sorted by row id. Call {@link #flush} after the last chunk.
 */
public final class Rebatcher {
  /** A chunk has to fit in a message, with room for its schema and padding. */
  private static final long MAX_BYTES = Limits.MESSAGE_BYTES / 2;

  private final ChunkLimits limits;
  private final long maxBytes;
  private final Consumer<Chunk> output;
  private @Nullable ChunkAppender open;
  private EntityPath entity = EntityPath.ROOT;

  public Rebatcher(ChunkLimits limits, Consumer<Chunk> output) {
    this.limits = limits;
    this.maxBytes = Math.min(limits.maxBytes(), MAX_BYTES);
    this.output = output;
  }

  public void add(Chunk chunk) {
    if (open != null && !(entity.equals(chunk.entity()) && open.accepts(chunk))) {
      flush();
    }
    entity = chunk.entity();
    if (staysWhole(chunk)) {
      flush();
      output.accept(Chunks.sortedByRowId(chunk));
      return;
    }
    int from = 0;
    while (from < chunk.rowCount()) {
      ChunkAppender target = open != null ? open : new ChunkAppender(entity, chunk.schema());
      open = target;
      int to =
          Chunks.fit(chunk, from, limits.maxRows() - target.rowCount(), maxBytes - target.bytes());
      to = target.rowCount() == 0 ? Math.max(to, from + 1) : to;
      target.append(chunk, from, to);
      from = to;
      if (from < chunk.rowCount()) {
        flush();
      }
    }
  }

  /**
   * Whether a chunk is passed on uncut. That holds for one large row, and for static transforms,
   * because a viewer would keep only the last of several static chunks.
   */
  private boolean staysWhole(Chunk chunk) {
    return chunk.rowCount() == 1
        ? chunk.bytes() >= maxBytes
        : chunk.isStatic()
            && ChildFrames.column(chunk.schema()) >= 0
            && chunk.rowCount() > 0
            && chunk.bytes() <= MAX_BYTES;
  }

  /** Passes the buffered rows to the output, without waiting for their chunk to fill. */
  public void flush() {
    if (open == null) {
      return;
    }
    Chunk full = Chunks.sortedByRowId(open.view());
    open = null;
    int step = limits.maxRowsIfUnsorted();
    if (full.isSortedByTime() || full.rowCount() <= step) {
      output.accept(full);
      return;
    }
    for (int from = 0; from < full.rowCount(); from += step) {
      output.accept(Chunks.slice(full, from, Math.min(full.rowCount(), from + step)));
    }
  }

  /** The buffered rows, in the order in which they were added; null if there are none. */
  public @Nullable Chunk waiting() {
    return open == null ? null : open.view();
  }
}

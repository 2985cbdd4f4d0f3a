package dev.millrace.internal.read;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.ChunkId;

/** A chunk that lies in an .rrd file under an id of its own. */
public interface FileChunk extends ChunkHandle {
  ChunkId id();

  /**
   * Whether the chunk's message can be passed on unchanged. That is not so if an old release of
   * Rerun wrote it.
   */
  boolean isCurrent();

  /** Reads its message, of {@link #bytes} bytes, into the start of an array. */
  void readMessage(byte[] target);
}

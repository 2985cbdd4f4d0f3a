package dev.millrace.internal.read;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.ChunkId;

/** A chunk that lies in an .rrd file under an id of its own. */
public interface FileChunk extends ChunkHandle {
  ChunkId id();

  /**
   * Whether its message can be passed on as it is, which that of an old release of Rerun cannot.
   */
  boolean isCurrent();

  /** Reads its message, of {@link #bytes} bytes, into the start of an array. */
  void readMessage(byte[] target);
}

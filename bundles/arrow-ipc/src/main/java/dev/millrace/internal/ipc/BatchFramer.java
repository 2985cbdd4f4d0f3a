package dev.millrace.internal.ipc;

import dev.millrace.chunk.arrow.Column;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns the batches of one table into the messages that follow its schema in an Arrow stream. For
 * one thread.
 */
public final class BatchFramer {
  private final Map<Long, Column> dictionaries = new HashMap<>();
  private byte[] buffer = {};

  /**
   * Encodes a batch, preceded by those of its dictionaries that have changed. The result starts at
   * index 0 of its array, and is valid until the next call.
   */
  public ByteBuffer frame(List<Column> columns) {
    IpcWriter batch = new IpcWriter(new byte[0], columns, dictionaries);
    buffer = buffer.length >= batch.size() ? buffer : new byte[batch.size()];
    batch.copyTo(buffer, 0);
    return ByteBuffer.wrap(buffer, 0, batch.size() - IpcWriter.END_BYTES);
  }
}

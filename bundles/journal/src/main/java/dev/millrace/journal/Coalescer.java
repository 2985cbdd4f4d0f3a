package dev.millrace.journal;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Rebatcher;
import dev.millrace.journal.directory.Summary;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Joins small chunks of one entity and schema until it is flushed. A one-row message is mostly
 * schema, so this writes a small part of what arrived.
 */
final class Coalescer {
  private static final long SMALL_BYTES = 64 << 10;

  private record Series(StoreId store, EntityPath entity, ChunkSchema schema) {}

  private final Consumer<Message> output;
  private Map<Series, Rebatcher> waiting = new LinkedHashMap<>();
  private long bytes;

  Coalescer(Consumer<Message> output) {
    this.output = output;
  }

  void add(StoreId store, Chunk chunk) {
    Series series = new Series(store, chunk.entity(), chunk.schema());
    Rebatcher rows = waiting.get(series);
    if (chunk.bytes() >= SMALL_BYTES) {
      if (rows != null) {
        rows.flush();
      }
      output.accept(new Message.AddChunk(store, chunk));
      return;
    }
    if (rows == null) {
      rows =
          new Rebatcher(
              ChunkLimits.DEFAULT, joined -> output.accept(new Message.AddChunk(store, joined)));
      waiting.put(series, rows);
      bytes += Summary.CHUNK_OVERHEAD_BYTES;
    }
    rows.add(chunk);
    bytes += chunk.bytes();
  }

  /** No less than it holds. */
  long bytes() {
    return bytes;
  }

  void flush() {
    Map<Series, Rebatcher> due = waiting;
    waiting = new LinkedHashMap<>();
    bytes = 0;
    due.values().forEach(Rebatcher::flush);
  }
}

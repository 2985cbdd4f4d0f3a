package dev.millrace.journal;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Rebatcher;
import dev.millrace.journal.index.Contents;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Joins small chunks of one entity and schema until it is flushed. A one-row message is mostly
 * schema, so this writes a small part of what arrived.
 */
final class Coalescer {
  private static final long SMALL_BYTES = 64 << 10;

  private record Series(EntityPath entity, ChunkSchema schema) {}

  private final Consumer<Message> output;
  private Map<StoreId, Map<Series, Rebatcher>> waiting = new LinkedHashMap<>();
  private long bytes;

  Coalescer(Consumer<Message> output) {
    this.output = output;
  }

  void add(StoreId store, Chunk chunk) {
    Series series = new Series(chunk.entity(), chunk.schema());
    Map<Series, Rebatcher> ofStore =
        waiting.computeIfAbsent(store, unused -> new LinkedHashMap<>());
    Rebatcher rows = ofStore.get(series);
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
      ofStore.put(series, rows);
      bytes += Contents.CHUNK_OVERHEAD_BYTES;
    }
    rows.add(chunk);
    bytes += chunk.bytes();
  }

  /** The stores that it has been given since it was flushed. */
  Set<StoreId> stores() {
    return waiting.keySet();
  }

  /** The rows of a store that it holds. They never change, whatever it is given later. */
  Stream<Chunk> held(StoreId store) {
    return waiting.getOrDefault(store, Map.of()).values().stream()
        .flatMap(rows -> Stream.ofNullable(rows.waiting()));
  }

  /** An upper bound on the bytes that are held. */
  long bytes() {
    return bytes;
  }

  void flush() {
    Map<StoreId, Map<Series, Rebatcher>> due = waiting;
    waiting = new LinkedHashMap<>();
    bytes = 0;
    due.values().forEach(ofStore -> ofStore.values().forEach(Rebatcher::flush));
  }
}

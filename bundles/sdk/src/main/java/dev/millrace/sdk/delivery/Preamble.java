package dev.millrace.sdk.delivery;

import dev.millrace.api.store.Message;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.LastValues;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The messages to send first on each new connection, in case the server has restarted: the store's
 * info, and the current static data. For one thread.
 */
final class Preamble {
  private final long maxBytes;

  /** The entity that was logged to longest ago comes first, and is the first to be forgotten. */
  private final Map<EntityPath, List<Chunk>> statics = new LinkedHashMap<>();

  private Message.@Nullable SetStoreInfo info;
  private long bytes;

  Preamble(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  static boolean keeps(Message message) {
    return !(message instanceof Message.AddChunk add) || add.chunk().isStatic();
  }

  void add(Message message) {
    if (message instanceof Message.SetStoreInfo latest) {
      info = latest;
    } else if (message instanceof Message.AddChunk add) {
      LastValues winners = new LastValues(null);
      forget(add.chunk().entity()).forEach(winners::offer);
      winners.offer(add.chunk());
      List<Chunk> chunks = winners.chunks();
      statics.put(add.chunk().entity(), chunks);
      bytes += bytes(chunks);
      while (bytes > maxBytes) {
        forget(statics.keySet().iterator().next());
      }
    }
  }

  private List<Chunk> forget(EntityPath entity) {
    List<Chunk> chunks = Objects.requireNonNullElse(statics.remove(entity), List.of());
    bytes -= bytes(chunks);
    return chunks;
  }

  private static long bytes(List<Chunk> chunks) {
    return chunks.stream().mapToLong(chunk -> chunk.heapBytes() + chunk.schema().heapBytes()).sum();
  }

  List<Message> messages() {
    Message.SetStoreInfo store = info;
    return store == null
        ? List.of()
        : Stream.<Message>concat(
                Stream.of(store),
                statics.values().stream()
                    .flatMap(List::stream)
                    .map(chunk -> new Message.AddChunk(store.store(), chunk)))
            .toList();
  }
}

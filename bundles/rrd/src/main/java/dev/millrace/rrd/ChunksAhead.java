package dev.millrace.rrd;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.error.MillraceException;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * Loads a file's chunks on other threads before they are asked for. It expects the caller to take
 * the chunks of one entity and schema in the order of the file. If a chunk fails to load here, the
 * caller loads it again and reports the error.
 */
final class ChunksAhead {
  private static final int DEPTH = Math.min(8, Runtime.getRuntime().availableProcessors());

  private final Map<ListedChunk, ListedChunk> successors = new HashMap<>();
  private final Map<ListedChunk, ForkJoinTask<Optional<Chunk>>> begun = new LinkedHashMap<>();

  /** Takes the chunks in the order of the file. */
  ChunksAhead(List<ListedChunk> chunks) {
    Map<List<Object>, ListedChunk> last = new HashMap<>();
    for (ListedChunk chunk : chunks) {
      ListedChunk before = last.put(List.of(chunk.entity, chunk.schema()), chunk);
      if (before != null) {
        successors.put(before, chunk);
      }
    }
  }

  /** Empty unless the chunk was loaded ahead. */
  Optional<Chunk> take(ListedChunk chunk) {
    ForkJoinTask<Optional<Chunk>> own = advance(chunk);
    return own == null ? Optional.empty() : own.join();
  }

  private synchronized @Nullable ForkJoinTask<Optional<Chunk>> advance(ListedChunk chunk) {
    ForkJoinTask<Optional<Chunk>> own = begun.remove(chunk);
    ListedChunk next = successors.get(chunk);
    for (int i = 0; i < DEPTH && next != null; i++, next = successors.get(next)) {
      begun.computeIfAbsent(next, wanted -> ForkJoinTask.adapt(() -> tryToRead(wanted)).fork());
    }
    // A caller that stops halfway through an entity leaves loaded chunks behind.
    while (begun.size() > 2 * DEPTH) {
      begun.remove(begun.keySet().iterator().next());
    }
    return own;
  }

  private static Optional<Chunk> tryToRead(ListedChunk chunk) {
    try {
      return Optional.of(chunk.read());
    } catch (IOException | MillraceException e) {
      return Optional.empty();
    }
  }
}

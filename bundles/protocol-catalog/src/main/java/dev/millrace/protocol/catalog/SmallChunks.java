package dev.millrace.protocol.catalog;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.ChunkKey;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkAppender;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.TimeRange;
import dev.millrace.internal.read.FileChunk;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A series of small chunks in a file, which is offered to the client as one chunk. Rerun's client
 * spends far longer on each chunk than on a few rows. The key of the series is that of its first
 * chunk together with the number of chunks, so it stays valid while the file grows.
 */
record SmallChunks(List<ChunkHandle> members) implements ChunkHandle {
  private static final long SMALL_BYTES = 8 << 10;
  private static final long MAX_BYTES = 2 << 20;
  private static final int MAX_MEMBERS = 1024;

  /** The reading's keyed chunks, with runs in the place of a file's small ones. */
  static Map<ChunkKey, ChunkHandle> joinedIn(Map<ChunkKey, ChunkHandle> keyed) {
    Map<ChunkKey, ChunkHandle> joined = new LinkedHashMap<>();
    Map<ChunkSchema, List<ChunkKey>> small = new LinkedHashMap<>();
    keyed.forEach(
        (key, chunk) -> {
          if (isSmall(chunk)) {
            small.computeIfAbsent(chunk.schema(), unused -> new ArrayList<>()).add(key);
          } else {
            joined.put(key, chunk);
          }
        });
    for (List<ChunkKey> alike : small.values()) {
      for (int next = 0; next < alike.size(); ) {
        ChunkKey first = alike.get(next);
        List<ChunkHandle> run = new ArrayList<>();
        for (long bytes = 0;
            next < alike.size() && run.size() < MAX_MEMBERS && bytes < MAX_BYTES;
            next++) {
          ChunkHandle chunk = requireNonNull(keyed.get(alike.get(next)));
          run.add(chunk);
          bytes += chunk.loadedBytes();
        }
        joined.put(
            run.size() == 1 ? first : withCount(first, run.size()),
            run.size() == 1 ? run.get(0) : new SmallChunks(run));
      }
    }
    return joined;
  }

  private static boolean isSmall(ChunkHandle chunk) {
    return chunk instanceof FileChunk
        && chunk.loadedBytes() < SMALL_BYTES
        && !chunk.schema().isStatic();
  }

  private static ChunkKey withCount(ChunkKey key, long count) {
    return new ChunkKey(key.store(), key.entity(), new UUID(0, count), key.rows());
  }

  /** The chunk or the run that a key names; null if there is none. */
  static @Nullable ChunkHandle find(ChunkKey key, Map<ChunkKey, ChunkHandle> keyed) {
    long count = key.columns().getLeastSignificantBits();
    if (key.columns().getMostSignificantBits() != 0 || count < 2 || count > MAX_MEMBERS) {
      return keyed.get(key);
    }
    ChunkHandle first = keyed.get(withCount(key, 0));
    List<ChunkHandle> run =
        first == null
            ? List.of()
            : keyed.values().stream()
                .dropWhile(chunk -> !chunk.equals(first))
                .filter(chunk -> isSmall(chunk) && chunk.schema().equals(first.schema()))
                .limit(count)
                .toList();
    return run.size() == count ? new SmallChunks(run) : null;
  }

  /**
   * Joins the members into one chunk. It gives several only if a component's type differs between
   * members, which Rerun's footers do not show.
   */
  List<Chunk> loadAll() {
    List<ChunkAppender> joined = new ArrayList<>();
    for (ChunkHandle member : members) {
      Chunk chunk = member.load();
      ChunkAppender rows =
          joined.stream().filter(open -> open.accepts(chunk)).findFirst().orElse(null);
      if (rows == null) {
        rows = new ChunkAppender(chunk.entity(), chunk.schema());
        joined.add(rows);
      }
      rows.append(chunk, 0, chunk.rowCount());
    }
    return joined.stream().map(rows -> Chunks.sortedByRowId(rows.view())).toList();
  }

  @Override
  public Chunk load() {
    throw new UnsupportedOperationException("a run may be several chunks");
  }

  @Override
  public ChunkSchema schema() {
    return members.get(0).schema();
  }

  @Override
  public int rowCount() {
    return members.stream().mapToInt(ChunkHandle::rowCount).sum();
  }

  @Override
  public long bytes() {
    return members.stream().mapToLong(ChunkHandle::bytes).sum();
  }

  @Override
  public boolean hasValues(String component) {
    return members.stream().anyMatch(chunk -> chunk.hasValues(component));
  }

  @Override
  public @Nullable TimeRange range(String timeline) {
    return members.stream()
        .flatMap(chunk -> Stream.ofNullable(chunk.range(timeline)))
        .reduce(TimeRange::span)
        .orElse(null);
  }
}

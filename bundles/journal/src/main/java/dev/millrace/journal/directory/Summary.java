package dev.millrace.journal.directory;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds up what goes into a segment, for the manifest. For one thread at a time. */
public final class Summary {
  /**
   * About what the store takes for a chunk beyond its values, if the chunk is its entity's only
   * one.
   */
  public static final int CHUNK_OVERHEAD_BYTES = 1024;

  private static final class Counts {
    final Map<String, Long> latest = new HashMap<>();
    long rows;
    long chunks;
    long lostEntities;
  }

  private record Series(StoreId store, EntityPath entity, ChunkSchema schema) {}

  private final Map<StoreId, Counts> stores = new LinkedHashMap<>(16, 0.75f, true);
  private final Set<Series> series = new HashSet<>();
  private long chunks;
  private long rows;
  private long valueBytes;
  private long largestBytes;

  /** Of a file that was not written by this process. */
  public static Summary of(List<ChunkSource> stores, long fileBytes) {
    Summary summary = new Summary();
    summary.valueBytes = fileBytes;
    for (ChunkSource store : stores) {
      summary.add(store.id(), Horizon.NONE);
      for (EntityPath entity : store.entities()) {
        store
            .chunks(entity)
            .forEach(
                chunk ->
                    summary.add(
                        store.id(), entity, chunk.schema(), chunk.rowCount(), chunk::range));
      }
    }
    return summary;
  }

  boolean has(StoreId store) {
    return stores.containsKey(store);
  }

  void add(Message message) {
    if (message instanceof Message.AddChunk add) {
      Chunk chunk = add.chunk();
      valueBytes += chunk.bytes();
      largestBytes = Math.max(largestBytes, chunk.bytes());
      add(
          add.store(),
          chunk.entity(),
          chunk.schema(),
          chunk.rowCount(),
          timeline -> requireNonNull(chunk.times(timeline)).range());
    } else {
      add(message.store(), Horizon.NONE);
    }
  }

  private void add(
      StoreId store,
      EntityPath entity,
      ChunkSchema schema,
      int rowCount,
      Function<String, @Nullable TimeRange> ranges) {
    Counts counts = stores.computeIfAbsent(store, unused -> new Counts());
    counts.rows += rowCount;
    counts.chunks++;
    for (Timeline timeline : schema.timelines()) {
      counts.latest.merge(
          timeline.name(), requireNonNull(ranges.apply(timeline.name())).max(), Math::max);
    }
    series.add(new Series(store, entity, schema));
    rows += rowCount;
    chunks++;
  }

  /** Takes in what a checkpoint stands for. */
  void add(StoreId store, Horizon horizon) {
    Counts counts = stores.computeIfAbsent(store, unused -> new Counts());
    horizon.times().forEach((timeline, time) -> counts.latest.merge(timeline, time, Math::max));
    counts.lostEntities += horizon.lostEntities();
  }

  long memoryBytes() {
    return valueBytes + (long) series.size() * CHUNK_OVERHEAD_BYTES;
  }

  boolean isFragmented() {
    return chunks
        > 2
            * (series.size()
                + valueBytes / ChunkLimits.DEFAULT.maxBytes() * 3
                + rows / ChunkLimits.DEFAULT.maxRowsIfUnsorted());
  }

  List<Segment.Part> parts() {
    List<Segment.Part> parts = new ArrayList<>();
    stores.forEach(
        (store, counts) ->
            parts.add(
                new Segment.Part(
                    store, counts.rows, counts.chunks, counts.latest, counts.lostEntities, false)));
    return parts;
  }

  public Segment segment(String name, Segment.State state, long fileBytes) {
    return new Segment(name, state, fileBytes, memoryBytes(), largestBytes, parts());
  }
}

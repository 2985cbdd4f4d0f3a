package dev.millrace.journal.index;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.read.ListedStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is in a segment but the rows, as it is written or scanned. Any thread may use it.
 */
public final class Contents {
  /**
   * About what the store takes for a chunk beyond its values, if the chunk is its entity's only
   * one.
   */
  public static final int CHUNK_OVERHEAD_BYTES = 1024;

  /** The sums of one store. */
  public record Counts(long rows, long chunks, long memoryBytes, boolean hasStatic) {}

  private record Series(EntityPath entity, ChunkSchema schema) {}

  /** One store's share. Guarded by the contents. */
  static final class Store {
    final List<ChunkEntry> chunks = new ArrayList<>();
    Message.@Nullable SetStoreInfo info;
    Message.@Nullable ActivateBlueprint activation;
    private final Set<Series> series = new HashSet<>();
    private long rows;
    private long memoryBytes = CHUNK_OVERHEAD_BYTES;
    private boolean hasStatic;
  }

  /** Recordings are in order of their first message, and blueprints of their last. */
  final Map<StoreId, Store> stores = new LinkedHashMap<>();

  private final Map<ChunkSchema, ChunkSchema> schemas = new HashMap<>();
  private long chunks;
  private long series;
  private long rows;
  private long valueBytes;
  private long highestNanos;

  /** Takes a message that lies from {@code start} up to {@code end}. */
  public synchronized void add(Message message, long start, long end) {
    Store known = message.store().isBlueprint() ? stores.remove(message.store()) : null;
    Store store =
        stores.computeIfAbsent(message.store(), unused -> known != null ? known : new Store());
    if (message instanceof Message.SetStoreInfo info) {
      store.info = info;
    } else if (message instanceof Message.ActivateBlueprint activation) {
      store.activation = activation;
    } else if (message instanceof Message.AddChunk add && add.chunk().rowCount() > 0) {
      add(
          store,
          ChunkEntry.of(
              add.chunk(),
              schemas.computeIfAbsent(add.chunk().schema(), same -> same),
              start,
              end));
    }
  }

  private void add(Store store, ChunkEntry chunk) {
    store.chunks.add(chunk);
    store.rows += chunk.rowCount();
    store.memoryBytes += chunk.loadedBytes();
    store.hasStatic |= chunk.schema().isStatic();
    if (store.series.add(new Series(chunk.entity(), chunk.schema()))) {
      store.memoryBytes += CHUNK_OVERHEAD_BYTES;
      series++;
    }
    chunks++;
    rows += chunk.rowCount();
    valueBytes += chunk.loadedBytes();
    long nanos = chunk.rowIds().last().nanos();
    highestNanos = Long.compareUnsigned(nanos, highestNanos) > 0 ? nanos : highestNanos;
  }

  public synchronized boolean has(StoreId store) {
    return stores.containsKey(store);
  }

  public synchronized int storeCount() {
    return stores.size();
  }

  public synchronized long chunkCount() {
    return chunks;
  }

  public synchronized long chunkCount(StoreId id) {
    Store store = stores.get(id);
    return store == null ? 0 : store.chunks.size();
  }

  /** The greatest first half of any row id. */
  public synchronized long highestNanos() {
    return highestNanos;
  }

  /** About what its rows take in the store. */
  public synchronized long memoryBytes() {
    return valueBytes + (series + stores.size()) * CHUNK_OVERHEAD_BYTES;
  }

  /** Whether compaction would make far fewer chunks of it. */
  public synchronized boolean isFragmented() {
    return chunks
        > 2
            * (series
                + valueBytes / ChunkLimits.DEFAULT.maxBytes() * 3
                + rows / ChunkLimits.DEFAULT.maxRowsIfUnsorted());
  }

  /** In the stores' order. */
  public synchronized Map<StoreId, Counts> counts() {
    Map<StoreId, Counts> counts = new LinkedHashMap<>();
    stores.forEach(
        (id, store) ->
            counts.put(
                id,
                new Counts(store.rows, store.chunks.size(), store.memoryBytes, store.hasStatic)));
    return counts;
  }

  /**
   * One store, with the chunks that end at or before a place in the file; null if it has no such
   * store.
   */
  public synchronized @Nullable ListedStore store(
      StoreId id, long upTo, ByteSource file, DamagePolicy onDamage) {
    Store store = stores.get(id);
    if (store == null) {
      return null;
    }
    ListedStore listed = new ListedStore(id);
    listed.info = store.info;
    listed.activation = store.activation;
    for (ChunkEntry chunk : store.chunks) {
      if (chunk.end() <= upTo) {
        listed.add(chunk.entity(), List.of(new IndexedChunk(chunk, file, onDamage)));
      }
    }
    return listed;
  }
}

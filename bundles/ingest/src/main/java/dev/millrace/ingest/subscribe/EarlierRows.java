package dev.millrace.ingest.subscribe;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ContentHash;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What a subscriber had logged before it was given a snapshot. It derives the same rows from that
 * snapshot again, under new ids, and this is how they are kept from being stored twice. Any thread
 * may use it.
 */
final class EarlierRows {
  /** How long after the snapshot a subscriber may still be logging what it derived from it. */
  private static final long KEEP_MILLIS = 60_000;

  /** A hash of each row's content, sorted. One that was logged twice is there twice. */
  private final long[] hashes;

  private final BitSet matched = new BitSet();
  private final Map<StoreId, Horizon> horizons;

  /** Once an entity's static data has changed, logging the old value again is a change too. */
  private final Set<List<Object>> changedStatics = new HashSet<>();

  private long ageMillis;

  private EarlierRows(long[] hashes, Map<StoreId, Horizon> horizons) {
    this.hashes = hashes;
    this.horizons = horizons;
  }

  /** Null if the snapshot has no row of this subscriber. */
  static @Nullable EarlierRows in(Snapshot snapshot, OwnRows own) {
    LongStream.Builder hashes = LongStream.builder();
    Map<StoreId, Horizon> horizons = new HashMap<>();
    for (StoreView store : snapshot.stores()) {
      horizons.put(store.id(), store.horizon());
      for (EntityPath entity : store.entities()) {
        for (ChunkHandle handle : store.chunks(entity)) {
          Chunk chunk = handle.load();
          IntStream.range(0, chunk.rowCount())
              .filter(row -> own.isOwn(chunk, row))
              .forEach(row -> hashes.add(hash(store.id(), chunk, row)));
        }
      }
    }
    long[] sorted = hashes.build().sorted().toArray();
    return sorted.length == 0 ? null : new EarlierRows(sorted, horizons);
  }

  private static long hash(StoreId store, Chunk chunk, int row) {
    ContentHash hash =
        new ContentHash()
            .add(store.applicationId())
            .add(store.recordingId())
            .add(chunk.entity().toString());
    for (int i = 0; i < chunk.schema().timelineCount(); i++) {
      hash.add(chunk.schema().timelines().get(i).name()).add(chunk.times(i).at(row));
    }
    for (int i = 0; i < chunk.schema().componentCount(); i++) {
      Column cells = chunk.cells(i);
      if (!cells.isNull(row)) {
        hash.add(chunk.schema().components().get(i).name())
            .add(cells.end(row) - cells.start(row))
            .add(cells.child(0), cells.start(row), cells.end(row));
      }
    }
    return hash.value();
  }

  /**
   * The rows of a chunk that are new.
   *
   * @param replaying whether the subscriber is going through the snapshot. Behind the horizon that
   *     has only last values, and whatever follows from those was logged when they were new.
   */
  synchronized Chunk without(StoreId store, Chunk chunk, boolean replaying) {
    List<Object> entity = List.of(store, chunk.entity());
    if (chunk.isStatic() && changedStatics.contains(entity)) {
      return chunk;
    }
    Horizon horizon = replaying ? horizons.getOrDefault(store, Horizon.NONE) : Horizon.NONE;
    BitSet fresh = new BitSet();
    for (int row = 0; row < chunk.rowCount(); row++) {
      fresh.set(row, !match(hash(store, chunk, row)) && !isBehind(horizon, chunk, row));
    }
    if (chunk.isStatic() && !fresh.isEmpty()) {
      changedStatics.add(entity);
    }
    return Chunks.filter(chunk, fresh);
  }

  /** Uses up one earlier row with this hash; false if there is none left. */
  private boolean match(long hash) {
    int first = Arrays.binarySearch(hashes, hash);
    while (first > 0 && hashes[first - 1] == hash) {
      first--;
    }
    int free = first < 0 ? hashes.length : matched.nextClearBit(first);
    boolean found = free < hashes.length && hashes[free] == hash;
    if (found) {
      matched.set(free);
    }
    return found;
  }

  private static boolean isBehind(Horizon horizon, Chunk chunk, int row) {
    return !chunk.isStatic()
        && IntStream.range(0, chunk.schema().timelineCount())
            .allMatch(
                i ->
                    horizon.cuts(chunk.schema().timelines().get(i).name(), chunk.times(i).at(row)));
  }

  /** Counts time since the snapshot was gone through, and says whether this is no longer needed. */
  synchronized boolean expires(long millis) {
    ageMillis += millis;
    return ageMillis > KEEP_MILLIS;
  }
}

package dev.millrace.ingest.subscribe;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ContentHash;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a subscriber's logged rows from being stored twice.
 *
 * <p>After a restart or a resync, a subscriber gets a snapshot of the store, and logs the same rows
 * again under new ids. This class holds a hash of each row that the subscriber had logged before,
 * so that the repeats can be left out. Any thread may use it.
 */
final class EarlierRows {
  /** How long after the snapshot a subscriber may still be logging what it derived from it. */
  private static final long KEEP_MILLIS = 60_000;

  /** A hash of each row's content, sorted. A row that was logged twice has two entries. */
  private final long[] hashes;

  private final BitSet matched = new BitSet();

  /** The stores and entities that the subscriber had logged to. */
  private final Set<List<Object>> targets;

  /**
   * The times of each entity's first row, in stores whose older rows have left memory. Such a row
   * is the last value that was kept from those older rows.
   */
  private final Set<List<Object>> lastValueTimes;

  /** Once an entity's static data has changed, logging the old value again is a change too. */
  private final Set<List<Object>> changedStatics = new HashSet<>();

  private long ageMillis;

  private EarlierRows(long[] hashes, Set<List<Object>> targets, Set<List<Object>> lastValueTimes) {
    this.hashes = hashes;
    this.targets = targets;
    this.lastValueTimes = lastValueTimes;
  }

  /** Null if the snapshot has no row of this subscriber. */
  static @Nullable EarlierRows in(Snapshot snapshot, OwnRows own) {
    LongStream.Builder hashes = LongStream.builder();
    Set<List<Object>> targets = new HashSet<>();
    Set<List<Object>> lastValueTimes = new HashSet<>();
    for (StoreView store : snapshot.stores()) {
      for (EntityPath entity : store.entities()) {
        Set<ChunkSchema> begun = new HashSet<>();
        for (ChunkHandle handle : store.chunks(entity)) {
          Chunk chunk = handle.load();
          if (begun.add(chunk.schema()) && !store.horizon().isNone()) {
            lastValueTimes.add(timesOf(store.id(), chunk, 0));
          }
          int[] rows =
              IntStream.range(0, chunk.rowCount()).filter(row -> own.isOwn(chunk, row)).toArray();
          IntStream.of(rows).forEach(row -> hashes.add(hash(store.id(), chunk, row)));
          if (rows.length > 0) {
            targets.add(List.of(store.id(), entity));
          }
        }
      }
    }
    long[] sorted = hashes.build().sorted().toArray();
    return sorted.length == 0 ? null : new EarlierRows(sorted, targets, lastValueTimes);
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
   * Returns the rows of a chunk that the subscriber has not logged before.
   *
   * @param replaying whether the subscriber is being given the snapshot. If older rows have left
   *     memory, the subscriber sees only their last value, and may mistake it for a change. Rows
   *     that it logs at that value's time are left out too.
   */
  synchronized Chunk without(StoreId store, Chunk chunk, boolean replaying) {
    List<Object> entity = List.of(store, chunk.entity());
    if (chunk.isStatic() && changedStatics.contains(entity)) {
      return chunk;
    }
    boolean mayFollowLastValue = replaying && !chunk.isStatic() && targets.contains(entity);
    BitSet fresh = new BitSet();
    for (int row = 0; row < chunk.rowCount(); row++) {
      fresh.set(
          row,
          !match(hash(store, chunk, row))
              && !(mayFollowLastValue && lastValueTimes.contains(timesOf(store, chunk, row))));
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

  private static List<Object> timesOf(StoreId store, Chunk chunk, int row) {
    return List.of(
        store,
        chunk.schema().timelines(),
        IntStream.range(0, chunk.schema().timelineCount())
            .mapToObj(i -> chunk.times(i).at(row))
            .toList());
  }

  /**
   * Adds to the time since the replay ended, and returns whether these hashes are no longer needed.
   */
  synchronized boolean expires(long millis) {
    ageMillis += millis;
    return ageMillis > KEEP_MILLIS;
  }
}

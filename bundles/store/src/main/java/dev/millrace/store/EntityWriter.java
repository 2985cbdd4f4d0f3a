package dev.millrace.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.Past;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TableRowIds;
import dev.millrace.chunk.arrow.Footprint;
import dev.millrace.store.index.PersistentMap;
import dev.millrace.store.index.StoredChunk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Owns the mutable state of one entity. It drops repeated cells, merges small chunks, splits large
 * ones, and seals the chunks that are full.
 */
final class EntityWriter {
  /**
   * The most open chunks, of which there is one per schema. At this limit, the one that has been
   * idle longest is sealed.
   */
  private static final int MAX_OPEN_CHUNKS = 256;

  /** A chunk this large gains nothing from being copied into an open one. */
  private static final long KEEP_FROM_BYTES = 128 << 10;

  /**
   * Splitting a chunk copies it, so a chunk of a few images is kept whole although it is over the
   * usual limit.
   */
  private static final long KEEP_UP_TO_BYTES = 4 * OpenChunk.MAX_BYTES;

  /** Limits the rows that one call of {@link #collect} looks at. */
  private static final long ROWS_PER_VISIT = 16_384;

  /** This object, its entries in two tables, its list, its statics and its {@link Entity}. */
  private static final long FIXED_BYTES =
      Footprint.object(11, 59)
          + Footprint.object(3, 4)
          + 14
          + Footprint.object(1, 8)
          + Footprint.references(4)
          + Footprint.object(4, 8)
          + Footprint.object(4, 0)
          + Footprint.object(1, 0);

  final ShardWriter shard;
  final EntityPath path;

  private final SchemaPool schemas;
  private final StaticCells statics;
  private final List<OpenChunk> open = new ArrayList<>(4);
  private PersistentMap<ChunkSchema, Track> tracks = PersistentMap.empty();
  private @Nullable RowId highest;

  /** Describes the rows that have left memory. Null while all rows are in memory. */
  private @Nullable GoneRows gone;

  /**
   * Whether the entity was written before the store had a {@link Past}, as happens when a hub
   * reloads its rows at startup.
   */
  private boolean olderThanPast;

  /** Null unless it has had rows of a table. */
  private @Nullable SentTables tables;

  private long trackBytes;

  private long collectedUpTo;
  private long keptBytes;

  /** The bytes that the shard's totals currently include for this entity. */
  long countedBytes;

  long countedHistoryBytes;

  /** Whether its shard has it on the list of those to publish. */
  boolean listed;

  boolean discarded;

  /**
   * The last commit that wrote to the entity. {@link #oldestCommit} is the first commit whose rows
   * collection has not yet visited.
   */
  long lastCommit;

  long oldestCommit = Long.MAX_VALUE;

  /** Its neighbours in {@link EvictionOrder}. */
  @Nullable EntityWriter idler;

  @Nullable EntityWriter busier;

  EntityWriter(ShardWriter shard, EntityPath path, SchemaPool schemas, @Nullable GoneRows gone) {
    this.gone = gone;
    this.shard = shard;

    this.path = path;
    this.schemas = schemas;
    this.statics = new StaticCells(path, schemas);
  }

  /** Takes a chunk as {@link ArrivingChunks} leaves it. */
  void add(Chunk chunk, @Nullable Past past, PartitionCommit tally) {
    if (past == null) {
      olderThanPast = true;
    } else if (olderThanPast) {
      olderThanPast = false;
      gone = (gone != null ? gone : new GoneRows()).withEarlierLife(new RowId(0, 0), 0);
    }
    boolean resent = tables != null && TableRowIds.areIn(chunk) && tables.mayBeRepeatedBy(chunk);
    boolean mayBeGone =
        gone != null && past != null && gone.mayRepeat(shard.store, chunk, resent, past);
    if (!mayBeGone && chunk.isStatic()) {
      statics.add(chunk, tally);
    } else if (!mayBeGone
        && !resent
        && (highest == null || chunk.rowId(0).compareTo(highest) > 0)) {
      append(chunk, tally);
    } else {
      showOpenChunks();
      List<Chunk> fresh =
          chunk.isStatic() ? List.of(chunk) : Repeats.remove(chunk, tracks.values(), tally);
      for (Chunk part : fresh) {
        for (Chunk unknown :
            mayBeGone
                ? requireNonNull(gone).remove(shard.store, part, requireNonNull(past), tally)
                : List.of(part)) {
          if (unknown.isStatic()) {
            statics.add(unknown, tally);
          } else {
            append(unknown, tally);
          }
        }
      }
    }
  }

  /** The greatest id of any row that it has had; null if it has had none. */
  @Nullable RowId highestEver() {
    RowId most = highest;
    for (StoredChunk row :
        new Entity(path, PersistentMap.empty(), statics.rows(), statics.frames()).staticRows()) {
      most = RowId.max(most, row.chunk().rowId(0));
    }
    return most;
  }

  private void append(Chunk chunk, PartitionCommit tally) {
    if (TableRowIds.areIn(chunk)) {
      tables = tables != null ? tables : new SentTables(chunk);
      tables.add(chunk);
    }
    tally.added(chunk);
    RowId last = chunk.rowId(chunk.rowCount() - 1);
    OpenChunk target = findOpen(chunk.schema());
    if (isWorthKeeping(chunk)) {
      if (target != null) {
        seal(target);
      }
      addSealed(track(chunk.schema(), last), StoredChunk.of(chunk, tally.commit), last);
    } else {
      for (int from = 0; from < chunk.rowCount(); ) {
        target = target != null ? target : startOpen(chunk, from);
        from = target.append(chunk, from, tally.commit);
        if (from < chunk.rowCount() || target.isFull()) {
          seal(target);
          target = null;
        } else if (target.highest.equals(last)) {
          last = target.highest; // one object for both
        }
      }
    }
    highest = highest == null || last.compareTo(highest) > 0 ? last : highest;
  }

  /**
   * Whether to store the chunk in the array that it came in, which must not hold much else. Rerun
   * adds an eighth to an image, as a bitmap that says that no byte is null.
   */
  private static boolean isWorthKeeping(Chunk chunk) {
    long bytes = chunk.bytes();
    return bytes >= KEEP_FROM_BYTES
        && chunk.rowCount() <= OpenChunk.MAX_ROWS
        && (bytes <= KEEP_UP_TO_BYTES || chunk.rowCount() == 1)
        && chunk.heapBytes() <= bytes + bytes / 6;
  }

  private @Nullable OpenChunk findOpen(ChunkSchema schema) {
    for (int i = 0; i < open.size(); i++) {
      if (open.get(i).schema.equals(schema)) {
        return open.get(i);
      }
    }
    return null;
  }

  private OpenChunk startOpen(Chunk chunk, int from) {
    if (open.size() == MAX_OPEN_CHUNKS) {
      seal(Collections.min(open, Comparator.comparingLong(OpenChunk::lastCommit)));
    }
    RowId first = chunk.rowId(from);
    OpenChunk started = new OpenChunk(path, track(chunk.schema(), first).schema(), first);
    open.add(started);
    return started;
  }

  /** Finds a schema's track, or makes one that is about to get the given row. */
  private Track track(ChunkSchema schema, RowId row) {
    Track track = tracks.get(schema);
    if (track == null) {
      track = Track.empty(schemas.acquire(schema), row);
      replace(null, track);
    }
    return track;
  }

  private void seal(OpenChunk chunk) {
    open.remove(chunk);
    addSealed(track(chunk.schema, chunk.highest), chunk.seal(), chunk.highest);
  }

  private void addSealed(Track track, StoredChunk chunk, RowId last) {
    replace(track, track.sealing(chunk, last));
  }

  private void showOpenChunks() {
    for (int i = 0; i < open.size(); i++) {
      OpenChunk chunk = open.get(i);
      if (chunk.changed) {
        chunk.changed = false;
        Track track = track(chunk.schema, chunk.highest);
        StoredChunk view = chunk.view();
        long bytes = view.heapBytes() + chunk.overheadBytes();
        replace(track, track.showing(view, bytes, chunk.highest));
      }
    }
  }

  private void replace(@Nullable Track old, Track track) {
    tracks = tracks.with(track.schema(), track);
    trackBytes += track.heapBytes() - (old == null ? 0 : old.heapBytes());
  }

  boolean hasHistory() {
    return oldestCommit != Long.MAX_VALUE;
  }

  /**
   * Removes the oldest rows from memory: those up to the commit {@code limit}, but not much more
   * than {@code maxBytes}.
   */
  void collect(long limit, long maxBytes, PartitionCommit tally) {
    long upTo = Track.stretchEnd(tracks.values(), collectedUpTo, limit, maxBytes, ROWS_PER_VISIT);
    for (OpenChunk chunk : List.copyOf(open)) {
      if (chunk.firstCommit() <= upTo) {
        seal(chunk);
      }
    }
    List<Track> before = tracks.values();
    EntityTrimmer trim = new EntityTrimmer(before, upTo, shard);
    oldestCommit = Long.MAX_VALUE;
    for (Track old : before) {
      Track track = trim.apply(old, tally);
      replace(old, track);
      oldestCommit = Math.min(oldestCommit, track.firstCommitAfter(upTo));
      if (track.isEmpty()) {
        tracks = tracks.without(track.schema());
        trackBytes -= track.heapBytes();
        schemas.release(track.schema());
      }
    }
    collectedUpTo = upTo;
    keptBytes = trim.keptBytes;
    if (trim.highestGone != null) {
      gone = gone != null ? gone : new GoneRows();
      gone.add(trim.highestGone, upTo);
    }
  }

  /** All that was added, as readers will see it. */
  Entity publish() {
    showOpenChunks();
    return new Entity(path, tracks, statics.rows(), statics.frames());
  }

  /** As of the last {@link #publish}. */
  long heapBytes() {
    return FIXED_BYTES
        + Footprint.string(path.toString())
        + tracks.heapBytes()
        + trackBytes
        + statics.heapBytes()
        + (gone == null ? 0 : GoneRows.HEAP_BYTES)
        + (tables == null ? 0 : SentTables.HEAP_BYTES);
  }

  /**
   * The part of the entity's heap that counts as history: all but its static data and the last
   * values that collection has kept. This is 0 once collection has visited all rows.
   */
  long historyBytes(long heapBytes) {
    return hasHistory() ? heapBytes - statics.heapBytes() - keptBytes : 0;
  }

  /** Reports all its data as deleted, and gives back what it shares with other entities. */
  void discard(PartitionCommit tally) {
    discarded = true;
    showOpenChunks();
    for (Track track : tracks.values()) {
      List<StoredChunk> chunks = new ArrayList<>();
      track.addChunks(chunks, 0, tally.commit);
      chunks.forEach(chunk -> tally.deleted(chunk.load()));
      schemas.release(track.schema());
    }
    statics.discard(tally);
  }

  /**
   * Raises the shard's horizon to cover all of this entity's rows, for when the entity is
   * {@linkplain #discard discarded}.
   */
  void raiseHorizon() {
    for (Track track : tracks.values()) {
      List<StoredChunk> chunks = new ArrayList<>();
      track.addChunks(chunks, 0, Long.MAX_VALUE);
      for (StoredChunk chunk : chunks) {
        for (int i = 0; i < track.schema().timelineCount(); i++) {
          shard.raiseHorizon(
              track.schema().timelines().get(i).name(), chunk.chunk().times(i).max());
        }
      }
    }
  }
}

package dev.millrace.internal.recordings;

import dev.millrace.api.read.ChunkKey;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.RowRun;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.Timeline;
import dev.millrace.internal.read.FileChunk;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.RecordingProperties;
import dev.millrace.internal.read.Totals;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One recording, put together from its parts. If a view of the store is all there is, its indexes
 * answer. Otherwise the answers come from the merged lists of chunks, which are loaded as needed.
 */
final class MergedReading implements Reading {
  private record Component(EntityPath entity, String name) {}

  /**
   * A path without its text, and its place in the lists that a query or an export makes of them.
   */
  private static final long ENTITY_BYTES = 120;

  private final StoreId id;
  private final List<Holding> holdings;
  private final List<ChunkSource> parts;
  private final Account account;
  private final EntityChunks chunks;
  private final @Nullable StoreView indexed;

  /** A query keeps each static cell that it has asked for, so it is counted once and stays. */
  private final Map<Component, CellRef> staticCells = new ConcurrentHashMap<>();

  private volatile @Nullable List<EntityPath> entities;
  private volatile @Nullable SortedMap<Timeline, TimeRange> ranges;

  MergedReading(StoreId id, List<Holding> holdings, Account account) {
    this.id = id;
    this.holdings = holdings;
    this.parts = holdings.stream().flatMap(holding -> holding.parts().stream()).toList();
    this.account = account;
    this.chunks = new EntityChunks(holdings, account);
    this.indexed = parts.size() == 1 && parts.get(0) instanceof StoreView view ? view : null;
  }

  @Override
  public StoreId id() {
    return id;
  }

  @Override
  public Message.@Nullable SetStoreInfo info() {
    return last(ChunkSource::info).orElse(null);
  }

  @Override
  public Message.@Nullable ActivateBlueprint activation() {
    return id.isBlueprint() ? last(ChunkSource::activation).orElse(null) : null;
  }

  private <T> Optional<T> last(Function<ChunkSource, @Nullable T> property) {
    T found = null;
    for (int i = parts.size() - 1; found == null && i >= 0; i--) {
      found = property.apply(parts.get(i));
    }
    return Optional.ofNullable(found);
  }

  @Override
  public Horizon horizon() {
    return holdings.stream().map(Holding::lost).reduce(Horizon.NONE, Horizon::plus);
  }

  @Override
  public boolean mayHaveClears() {
    return indexed == null || indexed.mayHaveClears();
  }

  @Override
  public List<EntityPath> entities() {
    List<EntityPath> known = entities;
    if (known == null) {
      Set<EntityPath> all = new LinkedHashSet<>();
      for (ChunkSource part : parts) {
        long bytes = 0;
        for (EntityPath entity : part.entities()) {
          bytes +=
              all.add(entity) && indexed == null ? ENTITY_BYTES + entity.toString().length() : 0;
        }
        account.charge(bytes);
      }
      known = List.copyOf(all);
      entities = known;
    }
    return known;
  }

  @Override
  public SortedMap<Timeline, TimeRange> ranges() {
    SortedMap<Timeline, TimeRange> known = ranges;
    if (known == null) {
      SortedMap<Timeline, TimeRange> all = new TreeMap<>();
      parts.forEach(
          part ->
              part.ranges()
                  .forEach((timeline, range) -> all.merge(timeline, range, TimeRange::span)));
      known = Collections.unmodifiableSortedMap(all);
      ranges = known;
    }
    return known;
  }

  @Override
  public List<ChunkHandle> chunks(EntityPath entity) {
    return indexed != null ? indexed.chunks(entity) : chunks.of(entity);
  }

  @Override
  public @Nullable CellRef staticCell(EntityPath entity, String component) {
    if (indexed != null) {
      return indexed.staticCell(entity, component);
    }
    Component key = new Component(entity, component);
    CellRef cell = staticCells.get(key);
    if (cell == null) {
      cell = Reading.super.staticCell(entity, component);
      if (cell != null && staticCells.putIfAbsent(key, cell) == null) {
        account.keep(
            CountedChunk.HEAP_BYTES
                + cell.chunk().cells(cell.component()).bytes(0, cell.chunk().rowCount()));
      }
    }
    return cell;
  }

  /** The row is copied, so that a query that fills many columns does not keep a chunk for each. */
  @Override
  public @Nullable CellRef latestCell(
      EntityPath entity, String component, String timeline, long time) {
    if (indexed != null) {
      return indexed.latestCell(entity, component, timeline, time);
    }
    CellRef cell = Reading.super.latestCell(entity, component, timeline, time);
    return cell == null || cell.chunk().rowCount() == 1
        ? cell
        : new CellRef(Chunks.slice(cell.chunk(), cell.row(), cell.row() + 1), 0, cell.component());
  }

  @Override
  public List<RowRun> runs(EntityPath entity, String timeline, TimeRange range) {
    return indexed != null
        ? indexed.runs(entity, timeline, range)
        : ChunkChain.of(chunks.of(entity), timeline, range, account);
  }

  @Override
  public Map<ChunkKey, ChunkHandle> keyedChunks(EntityPath entity) {
    Map<ChunkKey, ChunkHandle> keyed = KeyedChunks.list(id, entity, movableChunks(entity));
    keyed.putAll(fileChunks(entity));
    return keyed;
  }

  /** Those that compaction may rewrite. */
  private List<ChunkHandle> movableChunks(EntityPath entity) {
    List<Holding> movable =
        holdings.stream()
            .filter(holding -> !(holding.version() instanceof Holding.OfFiles))
            .toList();
    return movable.size() == holdings.size()
        ? chunks(entity)
        : movable.isEmpty() ? List.of() : new EntityChunks(movable, account).of(entity);
  }

  private Map<ChunkKey, ChunkHandle> fileChunks(EntityPath entity) {
    Map<ChunkKey, ChunkHandle> keyed = new LinkedHashMap<>();
    holdings.stream()
        .filter(holding -> holding.version() instanceof Holding.OfFiles)
        .flatMap(holding -> holding.parts().stream())
        .flatMap(part -> part.chunks(entity).stream())
        .forEach(
            chunk -> keyed.put(ChunkKey.ofFileChunk(id, entity, ((FileChunk) chunk).id()), chunk));
    return keyed;
  }

  @Override
  public @Nullable Chunk load(ChunkKey key) {
    ChunkHandle inFile = fileChunks(key.entity()).get(key);
    return !key.store().equals(id)
        ? null
        : inFile != null ? inFile.load() : KeyedChunks.load(key, movableChunks(key.entity()));
  }

  /** Null unless every holding has one. */
  @Nullable List<Object> versions() {
    List<Object> versions =
        holdings.stream().flatMap(holding -> Stream.ofNullable(holding.version())).toList();
    return versions.size() == holdings.size() ? versions : null;
  }

  /**
   * Where nothing repeats, the parts' own counts of temporal rows hold, and only static data needs
   * a look.
   */
  @Override
  public RecordingSummary summary() {
    boolean addsUp = chunks.hasNoRepeats();
    Set<EntityPath> toCount = new HashSet<>(addsUp ? List.of() : entities());
    long rows = 0;
    long bytes = 0;
    for (ChunkSource part : parts) {
      Totals totals = Totals.of(part);
      rows += addsUp ? totals.temporalRows() : 0;
      bytes += totals.bytes();
      toCount.addAll(totals.withStatic());
    }
    for (EntityPath entity : toCount) {
      for (ChunkHandle chunk : chunks(entity)) {
        rows += addsUp && !chunk.schema().isStatic() ? 0 : chunk.rowCount();
      }
    }
    return RecordingProperties.summary(this, rows, bytes);
  }

  @Override
  public void reserve(long bytes) {
    account.charge(bytes);
  }

  @Override
  public void keepOpen() {
    account.touch();
  }

  @Override
  public CompletionStage<String> revoked() {
    return account.revoked.minimalCompletionStage();
  }

  @Override
  public void close() {
    account.close();
  }
}

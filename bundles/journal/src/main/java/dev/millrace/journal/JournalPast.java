package dev.millrace.journal;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Past;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.LastValues;
import dev.millrace.chunk.RepeatedCells;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.TableRowIds;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.log.Log;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.journal.directory.Manifest;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the store which rows the journal has. The store asks only about data that is sent again or
 * arrives late. This class reads with a memory budget of its own, so that a writer never waits for
 * a reader. Any thread may use it.
 */
final class JournalPast implements Past {
  private static final int MAX_OPEN = 64;
  private static final int ATTEMPTS = 3;
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /**
   * A reading that covers everything up to a commit. It can be reused until later rows of the store
   * have left memory.
   */
  private static final class Open {
    final Reading reading;
    final long commit;
    long usedNanos;

    Open(Reading reading, long commit) {
      this.reading = reading;
      this.commit = commit;
    }
  }

  private final Backlog backlog;
  private final ReadingMemory memory;
  private final long maxBytes;
  private final long maxChunkBytes;
  private final Log log;
  private final Recordings recordings;
  private final AtomicBoolean warned = new AtomicBoolean();
  private final RowId highestAtStart;

  /** The one that was used longest ago is first. Guarded by this. */
  private final Map<StoreId, Open> readings = new LinkedHashMap<>(16, 0.75f, true);

  JournalPast(Shelf journal, Backlog backlog, Manifest atStart, MemoryBudget budget, Log log) {
    this.log = log;
    this.maxChunkBytes = budget.readableChunk();
    this.backlog = backlog;
    this.maxBytes = budget.limit() / 16;
    this.memory = ReadingMemory.about(maxBytes / 2);
    this.recordings = new MergedRecordings(List.of(journal), memory);
    this.highestAtStart =
        atStart.segments().stream()
            .map(segment -> new RowId(segment.highestNanos(), -1))
            .reduce(new RowId(0, 0), RowId::max);
  }

  @Override
  public long commit() {
    return backlog.lastCommit();
  }

  @Override
  public RowId highestAtStart() {
    return highestAtStart;
  }

  /** Rows that damage has taken count as unknown, so sending them again restores them. */
  private @Nullable Reading open(StoreId store) {
    return recordings.open(store, DamagePolicy.skip(problem -> {}));
  }

  @Override
  public List<Message> recall(StoreId store) {
    Message lacking = new Message.RaiseHorizon(store, Horizon.UNKNOWN_LOSS);
    return orElse(
        () -> {
          try (Reading reading = open(store)) {
            return reading == null
                ? List.of()
                : Stream.concat(Stream.ofNullable(reading.info()), Stream.of(lacking)).toList();
          }
        },
        List.of(lacking));
  }

  /**
   * An old file that cannot be read must not stop ingestion. Storing a row twice is the lesser
   * harm.
   */
  private <T> T orElse(Supplier<T> lookUp, T otherwise) {
    for (int attempt = 1; ; attempt++) {
      try {
        return lookUp.get();
      } catch (InputException unreadable) {
        if (attempt == ATTEMPTS) {
          if (!warned.getAndSet(true)) {
            log.warn(unreadable.getMessage() + "; rows that are sent again may be stored twice");
          }
          return otherwise;
        }
      }
    }
  }

  private List<ChunkHandle> chunks(StoreId store, EntityPath entity, long upTo) {
    Open open = readings.get(store);
    if (open == null || open.commit < upTo) {
      Optional.ofNullable(readings.remove(store)).ifPresent(stale -> stale.reading.close());
      closeOldestWhile(unused -> readings.size() >= MAX_OPEN || memory.bytes() > maxBytes);
      long commit = commit();
      Reading reading = open(store);
      if (reading == null) {
        return List.of();
      }
      open = new Open(reading, commit);
      readings.put(store, open);
    }
    open.usedNanos = System.nanoTime();
    return open.reading.chunks(entity);
  }

  private void closeOldestWhile(Predicate<Open> condition) {
    for (Iterator<Open> oldest = readings.values().iterator(); oldest.hasNext(); oldest.remove()) {
      Open open = oldest.next();
      if (!condition.test(open)) {
        return;
      }
      open.reading.close();
    }
  }

  synchronized void close() {
    closeOldestWhile(open -> true);
  }

  /** Lets go of the files and memory of the readings that are no longer in use. */
  synchronized void closeIdle() {
    closeOldestWhile(open -> System.nanoTime() - open.usedNanos > IDLE_NANOS);
  }

  @Override
  public synchronized @Nullable RowId highest(StoreId store, EntityPath entity, long upTo) {
    return orElse(() -> chunks(store, entity, upTo), List.<ChunkHandle>of()).stream()
        .map(chunk -> idsOf(chunk).last())
        .reduce(RowId::max)
        .orElse(null);
  }

  private static RowIdRange idsOf(ChunkHandle chunk) {
    return requireNonNull(chunk.rowIds(), "the journal's index has every chunk's row ids");
  }

  @Override
  public synchronized List<Chunk> unknown(StoreId store, Chunk chunk, long upTo) {
    return orElse(
        () -> {
          List<ChunkHandle> known = chunks(store, chunk.entity(), upTo);
          return chunk.isStatic() ? newWinners(chunk, known) : newCells(chunk, known);
        },
        List.of(chunk));
  }

  private List<Chunk> newCells(Chunk chunk, List<ChunkHandle> known) {
    RepeatedCells repeats = new RepeatedCells(chunk);
    RowIdRange ids = RowIdRange.of(chunk);
    boolean isTable = TableRowIds.areIn(chunk);
    for (ChunkHandle stored : known) {
      boolean sameIds = idsOf(stored).overlaps(ids);
      boolean sameTable =
          isTable && TableRowIds.mayRepeat(chunk, () -> idsOf(stored), stored::range);
      if ((sameIds || sameTable)
          && stored.loadedBytes() <= maxChunkBytes
          && !stored.schema().isStatic()
          && repeats.columnsIn(stored.schema()) != null) {
        if (sameTable) {
          repeats.searchOtherSendings(stored.load());
        } else {
          repeats.search(stored.load());
        }
      }
    }
    return repeats.remainder();
  }

  private static List<Chunk> newWinners(Chunk chunk, List<ChunkHandle> known) {
    List<Chunk> before =
        known.stream().filter(stored -> stored.schema().isStatic()).map(ChunkHandle::load).toList();
    LastValues winners = new LastValues(null);
    before.forEach(winners::offer);
    winners.offer(chunk);
    List<Chunk> fresh = new ArrayList<>();
    for (Chunk winner : winners.chunks()) {
      RepeatedCells repeats = new RepeatedCells(winner);
      before.forEach(repeats::searchOtherSendings);
      fresh.addAll(repeats.remainder());
    }
    return fresh;
  }
}

package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.StoreId;
import dev.millrace.hub.net.ClientLimits;
import dev.millrace.internal.hub.HubSettings;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.LiveShelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.internal.rrd.EnvelopeBatcher;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What the calls of one hub share. */
final class HubContext {
  private static final int MAX_DROPPED = 1000;

  private final Map<StoreId, Long> dropped = new ConcurrentHashMap<>();

  private final HubSettings settings;
  private final HubLog log;
  private final ClientLimits limits;
  private final AtomicInteger queries = new AtomicInteger();
  private final Encoders encoders = new Encoders();
  private final EnvelopeBatcher.Decoders decoders = new EnvelopeBatcher.Decoders();
  private final Map<StoreId, Integer> writers = new ConcurrentHashMap<>();
  private final Gate gate = new Gate();
  private final ReadingMemory readingMemory;
  private final Recordings recordings;
  private final CompletableFuture<String> failure = new CompletableFuture<>();
  private volatile @Nullable Journal journal;
  private volatile @Nullable TableStore tables;

  HubContext(HubSettings settings, HubLog log) {
    this.settings = settings;
    this.log = log;
    this.limits = ClientLimits.of(settings.storage().memory());
    this.readingMemory =
        ReadingMemory.strict(settings.storage().memory(), ReadingMemory.Patience.DEFAULT);
    this.recordings = new MergedRecordings(List.of(new CurrentShelf()), readingMemory);
  }

  /** Follows the store when its bundle is updated, and waits while that is loaded. */
  private final class CurrentShelf implements Shelf {
    private Shelf current() {
      try {
        Engine engine = gate.await();
        return new LiveShelf(engine.store(), engine.memory(), journal);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IngestClosedException();
      }
    }

    @Override
    public List<StoreId> ids() {
      return current().ids();
    }

    @Override
    public @Nullable Holding take(StoreId id, Lease lease) {
      return current().take(id, lease);
    }
  }

  Recordings recordings() {
    return recordings;
  }

  ReadingMemory readingMemory() {
    return readingMemory;
  }

  HubSettings settings() {
    return settings;
  }

  MemoryBudget memory() {
    return settings.storage().memory();
  }

  ClientLimits limits() {
    return limits;
  }

  /** How many queries are open. */
  AtomicInteger queries() {
    return queries;
  }

  Encoders encoders() {
    return encoders;
  }

  EnvelopeBatcher.Decoders decoders() {
    return decoders;
  }

  HubLog log() {
    return log;
  }

  Gate gate() {
    return gate;
  }

  /** Set before the gate first opens, if there is to be one. */
  @Nullable Journal journal() {
    return journal;
  }

  void setJournal(Journal opened) {
    journal = opened;
  }

  /** Set before the gate first opens. */
  TableStore tables() {
    return requireNonNull(tables);
  }

  void setTables(TableStore opened) {
    tables = opened;
  }

  CompletableFuture<String> failure() {
    return failure;
  }

  /** Notes that one more source writes to a store. */
  void opened(StoreId store) {
    writers.merge(store, 1, Integer::sum);
  }

  /** Notes that a source has ended, and says whether it was the store's last. */
  boolean closed(StoreId store) {
    return writers.computeIfPresent(store, (unused, count) -> count == 1 ? null : count - 1)
        == null;
  }

  /**
   * Notes that a store is being dropped now, so that what arrived for it before is not stored
   * after.
   */
  void dropping(StoreId store) {
    if (dropped.size() >= MAX_DROPPED) {
      dropped.clear();
    }
    dropped.put(store, System.nanoTime());
  }

  boolean wasDroppedSince(StoreId store, long arrivalNanos) {
    Long nanos = dropped.get(store);
    return nanos != null && nanos - arrivalNanos > 0;
  }
}

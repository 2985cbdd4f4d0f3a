package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.StoreId;
import dev.millrace.internal.hub.HubSettings;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.Journal;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the calls of one hub share. */
final class HubContext {
  private static final int MAX_DROPPED = 1000;

  private final Map<StoreId, Long> dropped = new ConcurrentHashMap<>();
  private volatile boolean journalDamaged;
  private final HubSettings settings;
  private final HubLog log;
  private final Map<StoreId, Integer> writers = new ConcurrentHashMap<>();
  private final Gate gate = new Gate();
  private final CompletableFuture<String> failure = new CompletableFuture<>();
  private volatile @Nullable Journal journal;
  private volatile @Nullable TableStore tables;

  HubContext(HubSettings settings, HubLog log) {
    this.settings = settings;
    this.log = log;
  }

  HubSettings settings() {
    return settings;
  }

  MemoryBudget memory() {
    return settings.storage().memory();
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

  void noteJournalDamage() {
    journalDamaged = true;
  }

  boolean journalIsDamaged() {
    return journalDamaged;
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

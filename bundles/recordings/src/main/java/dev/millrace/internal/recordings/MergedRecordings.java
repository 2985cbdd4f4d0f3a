package dev.millrace.internal.recordings;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Combines the recordings of several {@link Shelf shelves}. A recording that is on more than one
 * shelf is the union of its parts.
 */
public final class MergedRecordings implements Recordings {
  private record Remembered(List<Object> versions, RecordingSummary summary) {}

  private final List<Shelf> shelves;
  private final ReadingMemory memory;

  /**
   * The summaries of recordings that have not changed, so that listing them need not read their
   * indexes again.
   */
  private final Map<StoreId, Remembered> summaries = new ConcurrentHashMap<>();

  /**
   * Forgetting the summaries of deleted recordings takes a list of all recordings, which would make
   * asking for them one at a time quadratic. So it waits until the summaries have doubled.
   */
  private volatile int summariesBeforePruning;

  /**
   * If two shelves have the same cell, the earlier shelf's copy counts. If both have a store info,
   * the later shelf's counts.
   */
  public MergedRecordings(List<Shelf> shelves, ReadingMemory memory) {
    this.shelves = List.copyOf(shelves);
    this.memory = memory;
  }

  /**
   * Merges parts that the caller keeps open. The reading holds nothing else, so it need not be
   * closed.
   */
  public static Reading merge(
      List<? extends ChunkSource> parts, Holding.Repeats repeats, ReadingMemory memory) {

    return new MergedReading(
        parts.get(0).id(),
        List.of(new Holding(List.copyOf(parts), repeats, Horizon.NONE, null)),
        memory.open(DamagePolicy.STOP, false));
  }

  @Override
  public List<StoreId> ids() {
    Set<StoreId> ids = new LinkedHashSet<>();
    for (Shelf shelf : shelves) {
      for (StoreId id : shelf.ids()) {
        if (id.isBlueprint()) {
          ids.remove(id);
        }
        ids.add(id);
      }
    }
    return List.copyOf(ids);
  }

  @Override
  public List<RecordingSummary> list(List<StoreId> ids) {
    if (summaries.size() + ids.size() > summariesBeforePruning) {
      summaries.keySet().retainAll(Set.copyOf(ids()));
      summariesBeforePruning = 2 * summaries.size();
    }
    List<RecordingSummary> list = new ArrayList<>();
    for (StoreId id : ids) {
      // The shelves note damage themselves, and a list is how a user finds what to drop.
      try (MergedReading reading = take(id, memory.open(DamagePolicy.skip(problem -> {}), true))) {
        if (reading != null) {
          list.add(summarise(reading));
        }
      }
    }
    return list;
  }

  private RecordingSummary summarise(MergedReading reading) {
    List<Object> versions = reading.versions();
    Remembered known = summaries.get(reading.id());
    if (known != null && known.versions.equals(versions)) {
      return known.summary;
    }
    RecordingSummary summary = reading.summary();
    if (versions != null) {
      summaries.put(reading.id(), new Remembered(versions, summary));
    }
    return summary;
  }

  @Override
  public @Nullable Reading open(StoreId id, DamagePolicy onDamage) {
    return take(id, memory.open(onDamage, false));
  }

  private @Nullable MergedReading take(StoreId id, Account account) {
    MergedReading reading = null;
    try {
      List<Holding> holdings = new ArrayList<>();
      for (Shelf shelf : shelves) {
        Optional.ofNullable(shelf.take(id, account)).ifPresent(holdings::add);
      }
      reading = holdings.isEmpty() ? null : new MergedReading(id, holdings, account);
      return reading;
    } finally {
      if (reading == null) {
        account.close();
      }
    }
  }
}

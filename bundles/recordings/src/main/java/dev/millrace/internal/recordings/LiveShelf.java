package dev.millrace.internal.recordings;

import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.internal.ingest.MemoryLimit;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.read.Shelf;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The recordings of a running hub. The journal has every row, so it can always answer. The
 * in-memory store answers instead when it has the whole recording, which saves decoding. Both are
 * read together when the journal has lost rows to damage or to its disk limit.
 */
public final class LiveShelf implements Shelf {
  private final ChunkStore store;
  private final MemoryLimit memory;
  private final @Nullable Journal journal;

  public LiveShelf(ChunkStore store, MemoryLimit memory, @Nullable Journal journal) {
    this.store = store;
    this.memory = memory;
    this.journal = journal;
  }

  @Override
  public List<StoreId> ids() {
    Set<StoreId> ids = new LinkedHashSet<>(journal == null ? List.of() : journal.shelf().ids());
    store.snapshot().stores().forEach(view -> ids.add(view.id()));
    return List.copyOf(ids);
  }

  @Override
  public @Nullable Holding take(StoreId id, Lease lease) {
    StoreView view = store.snapshot().store(id);
    // The store may remove all of these rows from memory while the reading still holds them, so
    // they are charged in full from the start.
    if (view != null
        && journal != null
        && view.horizon().isNone()
        && lease.tryCharge(view.bytes())) {
      return Holding.of(view, Holding.Repeats.NONE);
    }
    Holding disk = journal == null ? null : journal.shelf().take(id, lease);
    if (view == null
        || (journal != null
            && disk != null
            && !journal.isDamaged(id)
            && !hasMore(view.horizon(), disk.lost()))) {
      return disk;
    }
    StoreView pinned = pin(id, lease);
    if (pinned == null || disk == null || pinned.horizon().isNone()) {
      return pinned == null ? disk : Holding.of(pinned, Holding.Repeats.NONE);
    }
    return new Holding(
        Stream.concat(disk.parts().stream(), Stream.of(pinned)).toList(),
        Holding.Repeats.POSSIBLE,
        lackedByBoth(disk.lost(), pinned.horizon()),
        null);
  }

  private @Nullable StoreView pin(StoreId id, Lease lease) {
    MemoryLimit.Pin pin =
        memory.pin(
            () ->
                lease.revoke(
                    "it fell too far behind the data that keeps arriving in memory; select less, or raise ‹memory-limit›"));
    lease.onClose(pin::close);
    return pin.snapshot().store(id);
  }

  private static boolean hasMore(Horizon memory, Horizon disk) {
    return disk.lostEntities() > 0
        || disk.times().entrySet().stream()
            .anyMatch(time -> !memory.cuts(time.getKey(), time.getValue()));
  }

  private static Horizon lackedByBoth(Horizon a, Horizon b) {
    Map<String, Long> times = new HashMap<>(a.times());
    times.keySet().retainAll(b.times().keySet());
    times.replaceAll((timeline, time) -> Math.min(time, b.times().getOrDefault(timeline, time)));
    return new Horizon(times, Math.min(a.lostEntities(), b.lostEntities()));
  }
}

package dev.millrace.hub;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.LiveShelf;
import dev.millrace.internal.recordings.MergedRecordings;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * The hub's recordings, merged from its memory, its journal and its watched folders. Callers wait
 * while a new store is being loaded.
 */
@Component
public final class HubRecordings implements Recordings {
  private final Recordings merged;

  @Activate
  public HubRecordings(@Reference RunningHub hub) {
    merged = new MergedRecordings(List.of(new CurrentShelf(hub), hub.folders), hub.readingMemory);
  }

  private record CurrentShelf(RunningHub hub) implements Shelf {
    private Shelf current() {
      try {
        Engine engine = hub.engine.await();
        return new LiveShelf(engine.store(), engine.memory, hub.journal);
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

  @Override
  public List<StoreId> ids() {
    return merged.ids();
  }

  @Override
  public List<RecordingSummary> list(List<StoreId> some) {
    return merged.list(some);
  }

  @Override
  public @Nullable Reading open(StoreId id, DamagePolicy onDamage) {
    return merged.open(id, onDamage);
  }
}

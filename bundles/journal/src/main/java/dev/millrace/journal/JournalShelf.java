package dev.millrace.journal;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.read.ListedStore;
import dev.millrace.internal.read.ResidentChunk;
import dev.millrace.internal.read.Shelf;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.PartlyHidden;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.index.Contents;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every row that the journal was given: in closed segments, in the open one, or still on its way.
 */
final class JournalShelf implements Shelf {
  /** What a reading keeps for a chunk of the open segment. */
  private static final long HANDLE_BYTES = 128;

  private final LockedDirectory locked;
  private final Staging staging;
  private final SegmentFiles files;
  private final DamagedSegments damaged;

  JournalShelf(
      LockedDirectory locked, Staging staging, SegmentFiles files, DamagedSegments damaged) {
    this.locked = locked;
    this.staging = staging;
    this.files = files;
    this.damaged = damaged;
  }

  @Override
  public List<StoreId> ids() {
    return staging.ids();
  }

  @Override
  public @Nullable Holding take(StoreId id, Lease lease) {
    Staging.Whereabouts found =
        locked.pins.pin(() -> staging.find(id), Staging.Whereabouts::files, lease);
    List<ChunkSource> parts = new ArrayList<>();
    found.closed().forEach(place -> parts.add(files.part(place, lease)));
    Staging.Open open = found.open();
    if (open != null) {
      lease.charge(HANDLE_BYTES * open.contents().chunkCount(id));
      parts.add(
          requireNonNull(
              open.contents()
                  .store(
                      id,
                      open.readableBytes(),
                      files.file(open.name()),
                      damaged.noting(lease.onDamage()))));
    }
    parts.replaceAll(part -> PartlyHidden.of(part, found.hidden()));
    // The manifest does not show such a drop yet, so a part that is still being written has to.
    if (!found.unwritten().isEmpty() || (!parts.isEmpty() && !found.hidden().isEmpty())) {
      parts.add(unwritten(id, found.unwritten(), lease));
    }
    return parts.isEmpty() ? null : Placements.holding(found.closed(), parts);
  }

  /**
   * Joins the small chunks, so that the reading keeps neither thousands of them nor the buffers
   * that they came in.
   */
  private static ChunkSource unwritten(StoreId id, List<Message> messages, Lease lease) {
    lease.charge(
        messages.stream()
            .mapToLong(message -> message instanceof Message.AddChunk add ? add.chunk().bytes() : 0)
            .sum());
    ListedStore store = new ListedStore(id);
    List<Chunk> chunks = new ArrayList<>();
    Coalescer joiner = new Coalescer(joined -> chunks.add(((Message.AddChunk) joined).chunk()));
    for (Message message : messages) {
      if (message instanceof Message.SetStoreInfo info) {
        store.info = info;
      } else if (message instanceof Message.ActivateBlueprint activation) {
        store.activation = activation;
      } else if (message instanceof Message.AddChunk add) {
        joiner.add(id, add.chunk());
      }
    }
    joiner.flush();

    lease.charge((long) Contents.CHUNK_OVERHEAD_BYTES * chunks.size());
    chunks.forEach(chunk -> store.add(chunk.entity(), List.of(new ResidentChunk(chunk))));
    return store;
  }
}

package dev.millrace.sdk;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The recordings of an .rrd file that stays on disk, from {@link RrdFiles#open}. They can be read
 * until this object is closed. Any thread may use it.
 */
public final class OpenFile implements Recordings, AutoCloseable {
  private final ByteSource bytes;
  private final Recordings recordings;

  OpenFile(ByteSource bytes, List<ChunkSource> stores) {
    this.bytes = bytes;
    this.recordings =
        new MergedRecordings(
            List.of(Shelf.of(stores, Holding.Repeats.POSSIBLE)),
            ReadingMemory.about(Runtime.getRuntime().maxMemory() / 8));
  }

  @Override
  public List<StoreId> ids() {
    return recordings.ids();
  }

  @Override
  public List<RecordingSummary> list(List<StoreId> some) {
    return recordings.list(some);
  }

  /**
   * Opens one recording for queries. A damaged chunk always fails the query, whatever the policy.
   */
  @Override
  public @Nullable Reading open(StoreId id, DamagePolicy onDamage) {
    return recordings.open(id, onDamage);
  }

  @Override
  public void close() {
    try {
      bytes.close();
    } catch (IOException e) {
      throw new InputException(bytes.name(), InputException.describe(e));
    }
  }
}

package dev.millrace.internal.inputs;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.internal.query.TimeOrder;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.rrd.ParallelWriter;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.RrdWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads more data than fits in memory. Whenever the store has taken half of the memory limit, all
 * its contents move to a temporary file.
 */
public final class Spill implements AutoCloseable {
  private final Ingestor ingestor;
  private final Subscriptions subscriptions;
  private final long memoryBytes;
  private final @Nullable String timeline;
  private final List<ByteSource> files = new ArrayList<>();

  /** What the last spill left in the store. */
  private long keptBytes;

  /**
   * Creates the loader. If a timeline is given, the temporary files are sorted for a query on it.
   */
  public Spill(
      Ingestor ingestor, Subscriptions subscriptions, long memoryBytes, @Nullable String timeline) {
    this.ingestor = ingestor;
    this.subscriptions = subscriptions;
    this.memoryBytes = memoryBytes;
    this.timeline = timeline;
  }

  public IngestStats ingest(MessageSource source, DamagePolicy onDamage)
      throws InterruptedException {
    ingestor.configure(ingestor.settings().withQueueBytesUpTo(memoryBytes / 16));
    ChunkStore store = ingestor.store();
    IngestStats stats = IngestStats.NONE;
    while (true) {
      AtomicBoolean full = new AtomicBoolean();
      stats =
          stats.plus(
              ingestor.ingest(
                  maxMessages -> {
                    full.set(store.snapshot().bytes() - keptBytes > memoryBytes / 2);
                    return full.get() ? null : source.next(maxMessages);
                  },
                  onDamage));
      if (!full.get()) {
        return stats;
      }
      spill();
    }
  }

  private void spill() throws InterruptedException {
    // Subscribers must finish first, or the rows that they derive would be dropped without being
    // saved.
    subscriptions.awaitIdle();
    List<StoreView> stores = ingestor.store().snapshot().stores();
    files.add(
        TemporaryFile.write(
            "the data that does not fit in memory",
            out -> {
              ParallelWriter writer = new ParallelWriter(new RrdWriter(out, true));
              if (timeline == null) {
                Excerpt.copyAll(stores, ChunkLimits.DEFAULT, writer);
              } else {
                stores.forEach(store -> TimeOrder.copy(store, timeline, writer));
              }
              writer.finish();
            }));
    // The store infos stay in the store. Otherwise the next file would get default ones, which
    // would replace the real ones.
    IngestSession session = ingestor.open(DamagePolicy.STOP);
    session.submit(
        MessageBatch.of(
            stores.stream()
                .<Message>flatMap(
                    store ->
                        Stream.concat(
                            Stream.of(new Message.DropStore(store.id())),
                            Stream.ofNullable(store.info())))
                .toList()));
    session.flush();
    keptBytes = ingestor.store().snapshot().bytes();
  }

  /**
   * Returns the temporary files. If there are any, the rest of the store is moved to one too, which
   * frees the memory for reading.
   */
  public List<Shelf> finish() throws IOException, InterruptedException {
    if (!files.isEmpty()) {
      spill();
    }
    List<Shelf> shelves = new ArrayList<>();
    for (ByteSource file : files) {
      shelves.add(
          Shelf.of(RrdFile.list(file, DamagePolicy.STOP, warning -> {}), Holding.Repeats.NONE));
    }
    return shelves;
  }

  @Override
  public void close() throws IOException {
    for (ByteSource file : files) {
      file.close();
    }
  }
}

package dev.millrace.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.ingest.Collector;
import dev.millrace.ingest.Pipeline;
import dev.millrace.ingest.Pipelines;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.LiveShelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.journal.directory.Disk;
import dev.millrace.journal.directory.Folder;
import dev.millrace.journal.directory.Manifest;
import dev.millrace.journal.directory.Segment;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A real pipeline, with a collector and a journal on real files. */
public final class Journaled implements AutoCloseable {
  public final MemoryStore store = new MemoryStore();
  public final Pipeline pipeline = Pipelines.pipeline(store, new PartitionedStrategy(), 2, 10);
  public final Collector collector;
  private final List<String> log;
  public final IngestSession session = pipeline.open(DamagePolicy.STOP);
  public final DiskJournal journal;

  public Journaled(JournalSettings settings, Disk disk, List<String> log)
      throws InterruptedException {
    this(settings, disk, log, pipeline -> {});
  }

  /** The action runs on the pipeline before the journal is loaded into it. */
  public Journaled(JournalSettings settings, Disk disk, List<String> log, Consumer<Pipeline> first)
      throws InterruptedException {
    this.log = log;
    collector = new Collector(pipeline, log::add);
    first.accept(pipeline);
    collector.set(settings.memory());
    journal = DiskJournal.open(settings, disk, log::add);
    journal.restore(pipeline);
  }

  public boolean acknowledge(Message... messages) throws InterruptedException {
    session.submit(MessageBatch.of(List.of(messages)));
    session.flush();
    return journal.sync(Set.of());
  }

  /** What the hub's readers would see. */
  public MergedRecordings recordings(ReadingMemory memory) {
    return new MergedRecordings(List.of(new LiveShelf(store, collector, journal)), memory);
  }

  /** Opens a recording as a query does. */
  public Reading open(StoreId id) {
    return recordings(ReadingMemory.about(1 << 20))
        .open(id, DamagePolicy.skip(problem -> log.add(problem.getMessage())));
  }

  /** Commits each message by itself, and does not wait for the disk. */
  public void commit(List<? extends Message> messages) throws InterruptedException {
    for (Message message : messages) {
      session.submit(MessageBatch.of(List.of(message)));
    }
    session.flush();
  }

  /** Waits until every closed segment has been sorted into files of one recording. */
  public static void awaitRegrouped(Path directory) throws Exception {
    Await.until(
        () -> Manifest.read(Folder.of(directory)).segments().stream().noneMatch(Segment::isLog));
  }

  public long diskRows(StoreId id) {
    return journal.stores().stream()
        .filter(store -> store.id().equals(id))
        .mapToLong(StoreSummary::rows)
        .sum();
  }

  /** Those in memory. */
  public List<Long> frames(StoreId id) {
    StoreView view = store.snapshot().store(id);
    return view == null ? List.of() : Recordings.frames(Recordings.chunks(view));
  }

  /** Those that a query finds. */
  public List<Long> allFrames(StoreId id) {
    try (Reading whole = open(id)) {
      return whole == null ? List.of() : Recordings.frames(Recordings.chunks(whole));
    }
  }

  @Override
  public void close() {
    pipeline.close();
    collector.close();
    assertThat(journal.close(Duration.ofSeconds(30)))
        .isEqualTo(log.stream().noneMatch(line -> line.contains("cannot sync")));
  }

  /** The recordings of a data directory, as a command reads them. */
  public static MergedRecordings recordingsOf(Shelf directory) {
    return new MergedRecordings(List.of(directory), ReadingMemory.about(64 << 20));
  }

  public static Shelf shelf(Path directory) {
    return new JournalComponent().shelf(directory, DamagePolicy.STOP);
  }
}

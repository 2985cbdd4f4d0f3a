package dev.millrace.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.ingest.Collector;
import dev.millrace.ingest.Pipeline;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.journal.DiskJournal;
import dev.millrace.journal.directory.Disk;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A real pipeline, with a collector and a journal on real files. */
final class Journaled implements AutoCloseable {
  final MemoryStore store = new MemoryStore();
  final Pipeline pipeline = Recordings.pipeline(store, new PartitionedStrategy(), 2, 10);
  final Collector collector;
  private final List<String> log;
  final IngestSession session = pipeline.open(DamagePolicy.STOP);
  final DiskJournal journal;

  Journaled(JournalSettings settings, Disk disk, List<String> log) throws InterruptedException {
    this(settings, disk, log, pipeline -> {});
  }

  /** The action runs on the pipeline before the journal is loaded into it. */
  Journaled(JournalSettings settings, Disk disk, List<String> log, Consumer<Pipeline> first)
      throws InterruptedException {
    this.log = log;
    collector = new Collector(pipeline, log::add);
    first.accept(pipeline);
    collector.set(settings.memory());
    journal = DiskJournal.open(settings, disk, log::add);
    journal.restore(pipeline);
  }

  boolean acknowledge(Message... messages) throws InterruptedException {
    session.submit(MessageBatch.of(List.of(messages)));
    session.flush();
    return journal.sync(Set.of());
  }

  long diskRows(StoreId id) {
    return journal.stores().stream()
        .filter(store -> store.id().equals(id))
        .mapToLong(StoreSummary::rows)
        .sum();
  }

  List<Long> frames(StoreId id) {
    StoreView view = store.snapshot().store(id);
    return view == null ? List.of() : Recordings.frames(Recordings.chunks(view));
  }

  @Override
  public void close() {
    pipeline.close();
    collector.close();
    assertThat(journal.close(Duration.ofSeconds(30)))
        .isEqualTo(log.stream().noneMatch(line -> line.contains("cannot sync")));
  }
}

package dev.millrace.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.fixtures.Recordings;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.inline.InlineStrategy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class EventLoopTest {
  @Test
  void aHostWithOneThreadIngestsInSlicesAndNeverWaits() throws Exception {
    MemoryStore store = new MemoryStore();
    InlineStrategy inline = new InlineStrategy();
    Queue<Runnable> loop = new ArrayDeque<>();
    inline.runOn(loop::add, Duration.ZERO);
    try (Pipeline pipeline = Pipelines.pipeline(store, inline, 1, 5)) {
      IngestSession session = pipeline.open(DamagePolicy.STOP);
      int sent = 0;
      while (session.trySubmit(MessageBatch.of(List.of(Recordings.scalar("/x", sent))))) {
        sent++;
      }
      assertThat(sent).isEqualTo(5);
      CompletableFuture<Void> committed = session.whenCommitted().toCompletableFuture();
      List<Long> commits = new ArrayList<>();
      while (!committed.isDone()) {
        loop.remove().run();
        commits.add(store.snapshot().commit());
      }
      // With no time to spare a slice is one task, and a batch is one to decode and one to apply.
      assertThat(commits).containsExactly(0L, 1L, 1L, 2L, 2L, 3L, 3L, 4L, 4L, 5L);

      assertThat(session.trySubmit(MessageBatch.of(List.of(Recordings.scalar("/x", sent)))))
          .isTrue();
      inline.leaveLoop();
      assertThat(session.flush().rows()).isEqualTo(6);
    }
  }
}

package dev.millrace.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Stops a commit at each point at which a reader or another commit could get in between. */
class PublicationTest {
  /** Enough to reach several partitions. */
  private static List<Message.AddChunk> frame(long frame) {
    return IntStream.range(0, 40)
        .mapToObj(entity -> Recordings.scalar("/e" + entity, frame))
        .toList();
  }

  private static List<Long> frames(Snapshot snapshot) {
    return Recordings.frames(snapshot.stores().stream().flatMap(Recordings::chunks)).stream()
        .distinct()
        .toList();
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void aBatchThatOvertakesInDecodingWaitsAndOtherSourcesDoNot() throws Exception {
    MemoryStore store = new MemoryStore();
    CountDownLatch release = new CountDownLatch(1);
    CountDownLatch overtaken = new CountDownLatch(1);
    try (Pipeline pipeline = Pipelines.pipeline(store, new PartitionedStrategy(), 2, 1000)) {
      IngestSession session = pipeline.open(DamagePolicy.STOP);
      session.submit(
          MessageBatch.of(frame(1))
              .map(
                  message -> {
                    await(release);
                    return message;
                  },
                  problem -> {}));
      session.submit(
          MessageBatch.of(frame(2))
              .map(
                  message -> {
                    overtaken.countDown();
                    return message;
                  },
                  problem -> {}));
      overtaken.await();
      IngestSession other = pipeline.open(DamagePolicy.STOP);
      other.submit(MessageBatch.of(frame(9)));
      other.flush();
      try {
        assertThat(frames(store.snapshot())).containsExactly(9L);
        assertThat(session.whenCommitted().toCompletableFuture()).isNotDone();
      } finally {
        release.countDown();
      }
      session.flush();
      assertThat(frames(store.snapshot())).containsExactly(1L, 2L, 9L);
    }
  }

  @Test
  void whileACommitIsBeingAnnouncedReadersGoOnAndItsSourceAndNewHooksWait() throws Exception {
    MemoryStore store = new MemoryStore();
    CountDownLatch inside = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    Queue<Long> heardLate = new ConcurrentLinkedQueue<>();
    try (Pipeline pipeline = Pipelines.pipeline(store, new PartitionedStrategy(), 2, 1000)) {
      pipeline.attach(
          hook(
              snapshot -> {
                inside.countDown();
                await(release);
              }));
      IngestSession session = pipeline.open(DamagePolicy.STOP);
      CompletableFuture<Void> acknowledged =
          CompletableFuture.runAsync(
              () -> {
                session.trySubmit(MessageBatch.of(frame(1)));
                session.whenCommitted().toCompletableFuture().join();
              });
      inside.await();
      Thread late =
          new Thread(() -> pipeline.attach(hook(snapshot -> heardLate.add(snapshot.commit()))));
      try {
        late.start();
        Await.until(() -> late.getState() == Thread.State.BLOCKED);
        assertThat(Recordings.cells(store.snapshot().stores().get(0))).hasSize(40);
        assertThat(acknowledged).isNotDone();
      } finally {
        release.countDown();
      }
      late.join();
      acknowledged.join();
      session.submit(MessageBatch.of(frame(2)));
      session.flush();
      assertThat(heardLate).containsExactly(2L);
    }
  }

  private static CommitHook hook(Consumer<Snapshot> action) {
    return new CommitHook() {
      @Override
      public void committed(Snapshot snapshot, List<Message> commands, CommitReport report) {
        action.accept(snapshot);
      }

      @Override
      public boolean holds() {
        return false;
      }
    };
  }
}

package dev.millrace.protocol.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.fixtures.Recordings;
import dev.millrace.grpc.Port;
import dev.millrace.hub.client.GrpcHubClient;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubSource;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.ingest.MemoryBudget;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ProxyProtocolTest {
  private final List<Message> stored = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Boolean> synced = new CompletableFuture<>();
  private final CountDownLatch finished = new CountDownLatch(1);

  private final HubSource source =
      new HubSource() {
        @Override
        public int batchMessages() {
          return 7;
        }

        @Override
        public void submit(MessageBatch batch) {
          assertThat(batch.messageCount()).isLessThanOrEqualTo(7);
          batch.decode(MessageBatch.Sink.strict(stored::add));
        }

        @Override
        public CompletionStage<Void> whenStored() {
          return CompletableFuture.completedStage(null);
        }

        @Override
        public IngestStats flush() {
          return new IngestStats(stored.size(), 0, 0, 0, 0, 0, 0);
        }

        @Override
        public CompletionStage<Boolean> finish() {
          finished.countDown();
          return synced;
        }
      };

  @Test
  void aWriterIsAnsweredOnceAllItsMessagesAreStoredInOrderAndSynced() throws Exception {
    List<Message> sent =
        LongStream.range(0, 100)
            .<Message>mapToObj(frame -> Recordings.scalar("/speed", frame))
            .toList();
    Iterator<MessageBatch> batches = List.of(MessageBatch.of(sent)).iterator();
    Hub hub =
        Port.standIn(
            Hub.class,
            Map.of(
                "openSource",
                arguments -> source,
                "memory",
                arguments -> new MemoryBudget(64_000_000)));
    try (Port port = new Port(new ProxyProtocol(hub, Port.standIn(HubTables.class, Map.of())));
        HubClient client = new GrpcHubClient(port.url(), null, null)) {
      FutureTask<HubClient.Receipt> upload =
          new FutureTask<>(
              () ->
                  client.send(
                      most -> batches.hasNext() ? batches.next() : null, DamagePolicy.STOP));
      new Thread(upload).start();
      assertThat(finished.await(30, TimeUnit.SECONDS)).isTrue();
      assertThat(Recordings.additions(stored))
          .extracting(add -> add.chunk().times(0).at(0))
          .isEqualTo(Recordings.range(0, 100));
      assertThat(upload).isNotDone();
      synced.complete(true);
      assertThat(upload.get()).isEqualTo(new HubClient.Receipt(100, 100, 0, true, true, null));
    }
  }
}

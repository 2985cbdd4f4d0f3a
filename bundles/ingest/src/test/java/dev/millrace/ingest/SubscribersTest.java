package dev.millrace.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.subscribe.DerivedLog;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.api.subscribe.SubscriberException;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Guarantees 7 and 8: events add up, and a plug-in's mistake stays its own. */
@Timeout(60)
class SubscribersTest extends Subscribed {
  /**
   * Keeps the cells that its events add up to, and fails on one that it has already or never had.
   */
  private static class Mirror implements StoreSubscriber {
    final Set<String> cells = new TreeSet<>();
    long lastCommit;
    int resets;

    @Override
    public void onEvents(List<StoreEvent> events) {
      for (StoreEvent event : events) {
        assertThat(event.commit()).isGreaterThanOrEqualTo(lastCommit);
        lastCommit = event.commit();
        for (String cell : Recordings.cells(Stream.of(event.chunk()))) {
          assertThat(event.isAddition() ? cells.add(cell) : cells.remove(cell))
              .as("%s %s", event.kind(), cell)
              .isTrue();
        }
      }
    }

    @Override
    public void reset() {
      cells.clear();
      resets++;
    }
  }

  /** A mirror that stays in its first call until it is let go. */
  private static class Slow extends Mirror {
    final CountDownLatch entered = new CountDownLatch(1);
    final CompletableFuture<Void> letGo = new CompletableFuture<>();

    @Override
    public void onEvents(List<StoreEvent> events) {
      entered.countDown();
      letGo.join();
      super.onEvents(events);
    }
  }

  private List<String> stored() {
    return Recordings.cells(store.snapshot().stores().stream().flatMap(Recordings::chunks));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void eventsAddUpToTheStoreWheneverASubscriberComes(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    List<Message> messages = new ArrayList<>(new RandomLog(random.nextLong(), 1500).arrivals());
    messages.add(messages.size() / 3, new Message.DropStore(Recordings.STORE));
    for (int i = 0; i < 40; i++) {
      Row.Builder row = Row.builder().id(new RowId(5, i));
      RandomLog.COMPONENTS.stream().filter(unused -> random.nextBoolean()).forEach(row::with);
      messages.add(random.nextInt(messages.size()), Recordings.add("/static", row.build()));
    }
    List<Mirror> mirrors = new ArrayList<>();
    Mirror filtered =
        subscribe(
            "filtered",
            new Mirror(),
            "entities",
            "/a/** - /a/b/c",
            "components",
            "n, TextLog:text");
    for (int i = 0; i < messages.size(); i++) {
      if (i % (messages.size() / 5) == 0) {
        mirrors.add(
            subscribe(
                "mirror",
                new Mirror(),
                "queue.bytes",
                20_000,
                "when.behind",
                random.nextBoolean() ? "hold" : "resync"));
      }
      send(messages.get(i));
    }
    settle();
    assertThat(log).isEmpty();
    List<String> stored = stored();
    mirrors.forEach(mirror -> assertThat(List.copyOf(mirror.cells)).isEqualTo(stored));
    assertThat(List.copyOf(filtered.cells))
        .isNotEmpty()
        .isEqualTo(
            stored.stream()
                .filter(cell -> cell.matches("/a(/b)? .*component=(n|TextLog:text),.*"))
                .toList());
    send(new Message.DropStore(Recordings.STORE));
    settle();
    mirrors.forEach(mirror -> assertThat(mirror.cells).isEmpty());
  }

  @Test
  void partitionsRunInParallelAndEachInOrder() throws Exception {
    for (int entity = 0; entity < 20; entity++) {
      send(Recordings.scalar("/x/" + entity, 0));
    }
    session.flush();
    CountDownLatch together = new CountDownLatch(2);
    Map<String, List<Long>> frames = new ConcurrentHashMap<>();
    subscribe(
        "parallel",
        events -> {
          together.countDown();
          while (together.getCount() > 0) {
            Thread.onSpinWait();
          }
          for (StoreEvent event : events) {
            frames
                .computeIfAbsent(
                    event.chunk().entity() + " " + event.timeline().name(),
                    unused -> new ArrayList<>())
                .add(event.chunk().times("frame").at(0));
          }
        },
        "partitioned",
        true);
    together.await();
    for (int i = 20; i < 4000; i++) {
      send(
          Recordings.add(
              "/x/" + i % 20,
              Row.builder()
                  .at(Recordings.FRAME, i / 20)
                  .at(RandomLog.CLOCK, 0)
                  .with(Recordings.VALUE)
                  .build()));
    }
    settle();
    assertThat(frames)
        .hasSize(40)
        .allSatisfy(
            (partition, seen) ->
                assertThat(seen)
                    .isEqualTo(
                        LongStream.range(partition.endsWith("frame") ? 0 : 1, 200)
                            .boxed()
                            .toList()));
  }

  private FutureTask<Void> sendInBackground(int frames) {
    FutureTask<Void> sending =
        new FutureTask<>(
            () -> {
              PipelineTest.send(session, "/x", frames, new Random(1));
              settle();
              return null;
            });
    new Thread(sending).start();
    return sending;
  }

  @Test
  void oneThatHoldsStopsTheSourcesAndMissesNothing() throws Exception {
    Slow slow = subscribe("slow", new Slow(), "queue.bytes", 50_000);
    hub.awaitIdle();
    FutureTask<Void> sending = sendInBackground(3000);
    Await.until(() -> status("slow").state() == SubscriberStatus.State.HOLDING);
    assertThat(pipeline.open(DamagePolicy.STOP).trySubmit(MessageBatch.of(List.of()))).isFalse();
    assertThat(pipeline.totals().rows()).isLessThan(150);
    assertThat(status("slow").lagCommits()).isPositive();
    slow.letGo.complete(null);
    sending.get();
    assertThat(slow.cells).hasSize(3000);
    assertThat(slow.resets).isZero();
  }

  @Test
  void oneThatResyncsHoldsNobodyUp() throws Exception {
    Slow slow = subscribe("slow", new Slow(), "queue.bytes", 50_000, "when.behind", "resync");
    send(Recordings.scalar("/first", 0));
    slow.entered.await();
    PipelineTest.send(session, "/x", 3000, new Random(1));
    session.flush();
    assertThat(status("slow").queuedBytes()).isLessThan(60_000);
    slow.letGo.complete(null);
    settle();
    assertThat(List.copyOf(slow.cells)).hasSize(3001).isEqualTo(stored());
    assertThat(slow.resets).isOne();
  }

  @Test
  void thoseThatThrowOrHangAreCutOffAndTheRestGoOn() throws Exception {
    Mirror sound = subscribe("sound", new Mirror(), "timeout.millis", 1_000_000_000);
    subscribe("throwing", events -> events.remove(0));
    subscribe("misconfigured", new Mirror(), "when.behind", "panic");
    Slow hanging = subscribe("hanging", new Slow(), "queue.bytes", 10_000, "timeout.millis", 300);
    FutureTask<Void> sending = sendInBackground(1000);
    hanging.entered.await();
    Await.until(() -> status("throwing").failure() != null);
    Await.until(
        () -> {
          hub.tick(100);
          return sending.isDone();
        });
    hanging.letGo.complete(null);
    sending.get();
    assertThat(sound.cells).hasSize(1000);
    assertThat(log).hasSize(3);
    assertThat(status("throwing").failure())
        .contains("UnsupportedOperationException", "SubscribersTest.java:");
    assertThat(status("misconfigured").failure())
        .contains("subscriber.when.behind", "hold or resync");
    assertThat(status("hanging").failure()).contains("300 ms");
    assertThatThrownBy(() -> hub.table("hanging", Map.of()))
        .isInstanceOf(SubscriberException.class)
        .hasMessageContaining("cut off");
  }

  @Test
  void aPausedOneCatchesUpFromASnapshot() throws Exception {
    Mirror mirror = subscribe("mirror", new Mirror());
    send(Recordings.scalar("/a", 1));
    settle();
    hub.setPaused("mirror", true);
    send(new Message.DropStore(Recordings.STORE), Recordings.scalar("/b", 1));
    settle();
    assertThat(mirror.cells).singleElement().asString().startsWith("/a ");
    hub.setPaused("mirror", false);
    settle();
    assertThat(List.copyOf(mirror.cells)).isEqualTo(stored());
  }

  /** Logs a row under its own name for each row of /x. */
  private static class Echo extends Mirror {
    private final String entity;
    private DerivedLog derived;

    Echo(String entity) {
      this.entity = entity;
    }

    @Override
    public void start(SubscriberContext context) {
      derived = context.openLog();
    }

    @Override
    public void onEvents(List<StoreEvent> events) {
      super.onEvents(events);
      for (StoreEvent event : events) {
        for (int row = 0;
            event.isAddition()
                && event.chunk().entity().toString().startsWith("/x/")
                && row < event.chunk().rowCount();
            row++) {
          derived.log(
              event.store(), Recordings.scalar(entity, event.chunk().times(0).at(row)).chunk());
        }
      }
    }
  }

  @Test
  void subscribersThatLogAndResyncComeToRest() throws Exception {
    PipelineTest.send(session, "/x", 500, new Random(1));
    session.flush();
    subscribe("one", new Echo("/one"), "queue.bytes", 2000, "when.behind", "resync");
    subscribe("two", new Echo("/two"), "queue.bytes", 2000, "when.behind", "resync");
    settle();
    assertThat(
            PipelineTest.prefix(store.snapshot(), "/one")
                + PipelineTest.prefix(store.snapshot(), "/two"))
        .isEqualTo(1000);
    assertThat(hub.subscribers()).extracting(SubscriberStatus::resyncs).containsOnly(0L);
  }

  @Test
  void derivedDataReachesOthersButNotItsMakerAndFullQueuesDoNotDeadlock() throws Exception {
    Echo one = subscribe("one", new Echo("/one"), "queue.bytes", 1);
    Echo two = subscribe("two", new Echo("/two"), "queue.bytes", 1);
    sendInBackground(1500).get();
    assertThat(
            PipelineTest.prefix(store.snapshot(), "/one")
                + PipelineTest.prefix(store.snapshot(), "/two"))
        .isEqualTo(3000);
    assertThat(one.cells).hasSize(3000).noneMatch(cell -> cell.startsWith("/one "));
    assertThat(two.cells).hasSize(3000).noneMatch(cell -> cell.startsWith("/two "));

    hub.remove(one);
    Echo again = subscribe("one", new Echo("/again"), "entities", "/one /two");
    settle();
    assertThat(again.cells).hasSize(1500).allMatch(cell -> cell.startsWith("/two "));
    send(new Message.DropStore(Recordings.STORE));
    settle();
    assertThat(two.cells).isEmpty();
    assertThat(log).isEmpty();
  }

  @Test
  void oneThatIsPausedWhileTheJournalLoadsCatchesUp() throws Exception {
    Mirror mirror = subscribe("mirror", new Mirror());
    CommitHook journal =
        new CommitHook() {
          @Override
          public void committed(Snapshot snapshot, List<Message> commands, CommitReport report) {}

          @Override
          public boolean holds() {
            return false;
          }
        };
    Queue<MessageBatch> recorded =
        new ArrayDeque<>(List.of(MessageBatch.of(List.of(Recordings.scalar("/old", 1)))));
    try (CommitHook.Attachment attachment = pipeline.attach(journal)) {
      attachment.replay(
          maxMessages -> {
            hub.setPaused("mirror", true);
            return recorded.poll();
          },
          DamagePolicy.STOP);
    }
    hub.setPaused("mirror", false);
    send(Recordings.scalar("/new", 2));
    settle();
    assertThat(List.copyOf(mirror.cells)).hasSize(2).isEqualTo(stored());
  }

  private record Weighing(long heapBytes) implements StoreSubscriber {
    @Override
    public void onEvents(List<StoreEvent> events) {}
  }

  @Test
  void theStateOfAPausedOneStillCounts() throws Exception {
    subscribe("large", new Weighing(2000));
    settle();
    hub.setPaused("large", true);
    assertThat(pipeline.stateBytes()).isEqualTo(2000);
    hub.setPaused("large", false);
    assertThat(pipeline.stateBytes()).isEqualTo(2000);
  }

  @Test
  void oneThatTakesTooMuchMemoryIsToldSoEvenIfItCannotReset() throws Exception {
    pipeline.maxStateBytes = 1000;
    subscribe("large", new Weighing(2000));
    settle();
    assertThat(status("large").failure()).contains("over half of the memory limit");
  }
}

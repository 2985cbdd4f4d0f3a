package dev.millrace.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.DerivedLog;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.ingest.Collector;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.store.MemoryStore;
import dev.millrace.subscriber.histogram.TimeHistogram;
import dev.millrace.subscriber.scalars.ScalarStats;
import dev.millrace.subscriber.textlog.RecentLines;
import dev.millrace.subscriber.tree.EntityTree;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tables of the subscribers that come with Millrace, against the store's own rows. */
@Timeout(60)
class ShippedSubscribersTest extends Subscribed {
  private void subscribeAll(String suffix) {
    subscribe("tree" + suffix, new EntityTree());
    subscribe("histogram" + suffix, new TimeHistogram(), "partitioned", true);
    subscribe(
        "stats" + suffix, new ScalarStats(), "partitioned", true, "components", "Scalars:scalars");
  }

  private List<List<Object>> rows(String name, Map<String, String> options)
      throws InterruptedException {
    StateTable table = hub.table(name, options);
    return IntStream.range(0, table.rowCount()).mapToObj(table::row).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void matchTheStoreAtAnyZoomAfterDeletionsAndWhenLate(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    subscribeAll("");
    for (Message message : new RandomLog(random.nextLong(), 500).arrivals()) {
      send(message);
    }
    send(new Message.DropStore(Recordings.STORE));
    RandomLog log = new RandomLog(random.nextLong(), 6000);
    for (Message message : log.arrivals()) {
      send(message);
    }
    send(
        Recordings.add(
            "/d",
            Row.builder()
                .id(new RowId(-1, 1))
                .with(Recordings.VALUE, 1.0)
                .with(RandomLog.COMPONENTS.get(2), 1)
                .build()));
    send(
        Recordings.add(
            "/d", Row.builder().id(new RowId(-1, 2)).with(Recordings.VALUE, 1.0, 2.0).build()));
    settle();
    subscribeAll("-late");
    for (String name : List.of("tree", "histogram", "stats")) {
      assertThat(rows(name, Map.of())).isNotEmpty().isEqualTo(rows(name + "-late", Map.of()));
    }
    StoreView view = store.snapshot().store(Recordings.STORE);
    for (List<Object> row : rows("tree", Map.of())) {
      List<Chunk> below =
          Recordings.chunks(view)
              .filter(chunk -> chunk.entity().isWithin(EntityPath.parse((String) row.get(1))))
              .toList();
      assertThat(row.get(2)).isEqualTo(below.stream().mapToLong(Chunk::rowCount).sum());
      assertThat(row.get(3)).isEqualTo((below.stream().mapToLong(Chunk::bits).sum() + 7) / 8);
    }
    for (int i = 0; i < 10; i++) {
      long from = random.nextInt(log.span) - 1L;
      checkZoom(
          view,
          i == 0 ? new TimeRange(-5, 99_999) : new TimeRange(from, from + random.nextInt(log.span)),
          4 + random.nextInt(40));
    }
    send(new Message.DropStore(Recordings.STORE));
    settle();
    for (String name :
        List.of("tree", "histogram", "stats", "tree-late", "histogram-late", "stats-late")) {
      assertThat(rows(name, Map.of())).isEmpty();
    }
  }

  private void checkZoom(StoreView view, TimeRange range, int buckets) throws InterruptedException {
    Map<String, String> options =
        Map.of(
            "contents",
            "/a/b",
            "index",
            "frame",
            "from",
            "" + range.min(),
            "to",
            "" + range.max(),
            "buckets",
            "" + buckets);
    List<Row> all =
        Recordings.chunks(view)
            .filter(
                chunk -> chunk.entity().toString().equals("/a/b") && chunk.times("frame") != null)
            .flatMap(chunk -> IntStream.range(0, chunk.rowCount()).mapToObj(chunk::row))
            .toList();
    List<Object> histogram = rows("histogram", options).get(0);
    List<?> counts = (List<?>) histogram.get(6);
    assertThat(counts).hasSizeLessThanOrEqualTo(buckets);
    assertThat(histogram.get(3)).isEqualTo(within(all, range).count());
    for (int i = 0; i < counts.size(); i++) {
      assertThat(counts.get(i))
          .isEqualTo(within(within(all, range).toList(), bucket(histogram, 4, i)).count());
    }

    List<Object> stats = rows("stats", options).get(0);
    java.util.DoubleSummaryStatistics whole = values(all.stream()).summaryStatistics();
    assertThat(stats.subList(3, 8))
        .containsExactly(0L, whole.getCount(), whole.getMin(), whole.getMax(), whole.getAverage());
    for (int i = 0; i < ((List<?>) stats.get(10)).size(); i++) {
      java.util.DoubleSummaryStatistics part =
          values(within(within(all, range).toList(), bucket(stats, 8, i))).summaryStatistics();
      assertThat(((List<?>) stats.get(10)).get(i))
          .isEqualTo(part.getCount() == 0 ? null : part.getMin());
      assertThat(((List<?>) stats.get(11)).get(i))
          .isEqualTo(part.getCount() == 0 ? null : part.getMax());
    }
  }

  private static TimeRange bucket(List<Object> row, int startColumn, int number) {
    long step = Long.parseLong((String) row.get(startColumn + 1));
    long start = Long.parseLong((String) row.get(startColumn)) + number * step;
    return new TimeRange(start, start + step - 1);
  }

  private static Stream<Row> within(List<Row> rows, TimeRange range) {
    return rows.stream().filter(row -> range.contains(row.times().get(Recordings.FRAME)));
  }

  private static java.util.stream.DoubleStream values(Stream<Row> rows) {
    return rows.map(row -> row.cells().get(Recordings.VALUE.descriptor()))
        .filter(cell -> cell != null && cell.size() > 0)
        .mapToDouble(cell -> (Double) cell.get(0));
  }

  @Test
  void theFarthestTimesFitInOneHistogram() throws Exception {
    subscribeAll("");
    send(
        Recordings.scalar("/x", Long.MAX_VALUE),
        Recordings.scalar("/x", Long.MIN_VALUE + 1),
        Recordings.scalar("/x", 0));
    settle();
    assertThat(rows("histogram", Map.of("buckets", "4")).get(0).get(6))
        .isEqualTo(List.of(1L, 0L, 1L, 1L));
    assertThatThrownBy(() -> rows("stats", Map.of("zoom", "2")))
        .hasMessageContaining("the options are");
    assertThat(rows("stats", Map.of()).get(0).get(4)).isEqualTo(3L);
  }

  @Test
  void anExtremeLeavesWithItsRow() {
    Chunk peak = Recordings.scalar("/x", 90).chunk();
    Message.AddChunk rest = Recordings.scalar("/x", 10);
    ScalarStats stats = new ScalarStats();
    Snapshot without =
        MemoryStore.load(
            new MessageSource() {
              private final Iterator<MessageBatch> batches =
                  List.of(MessageBatch.of(List.of(rest))).iterator();

              @Override
              public MessageBatch next(int maxMessages) {
                return batches.hasNext() ? batches.next() : null;
              }
            });
    stats.start(
        new SubscriberContext() {
          @Override
          public Snapshot snapshot() {
            return without;
          }

          @Override
          public DerivedLog openLog() {
            throw new UnsupportedOperationException();
          }
        });
    stats.onEvents(
        List.of(
            new StoreEvent(StoreEvent.Kind.ADDITION, Recordings.STORE, peak, 1, Recordings.FRAME),
            new StoreEvent(
                StoreEvent.Kind.ADDITION, Recordings.STORE, rest.chunk(), 1, Recordings.FRAME),
            new StoreEvent(StoreEvent.Kind.DELETION, Recordings.STORE, peak, 2, Recordings.FRAME)));
    assertThat(stats.table(Map.of()).row(0).subList(4, 8)).containsExactly(1L, 10.0, 10.0, 10.0);
  }

  @Test
  void oneReadingHasAllTablesAtOneCommitWhileDataFlows() throws Exception {
    subscribeAll("");
    AtomicBoolean stop = new AtomicBoolean();
    FutureTask<Void> writer =
        new FutureTask<>(
            () -> {
              for (long frame = 0; frame < 2_000_000 && !stop.get(); frame++) {
                send(Recordings.scalar("/e" + frame % 5, frame));
              }
              return null;
            });
    new Thread(writer).start();
    try {
      Await.until(() -> !rows("tree", Map.of()).isEmpty());
      for (Set<Long> commits = new HashSet<>(); commits.size() < 100; ) {
        Subscriptions.Reading reading =
            hub.read(
                Map.of("tree", Map.of(), "histogram", Map.of("sum", "true"), "stats", Map.of()));
        StateTable stats = reading.table("stats");
        assertThat(reading.table("tree").row(0).get(2))
            .isEqualTo(reading.table("histogram").row(0).get(3))
            .isEqualTo(
                IntStream.range(0, stats.rowCount())
                    .mapToLong(row -> (Long) stats.row(row).get(4))
                    .sum());
        commits.add(reading.commit());
      }
    } finally {
      stop.set(true);
      writer.get();
    }
  }

  @Test
  void aSumIsExactUntilThatTakesTooMuchReading() throws Exception {
    subscribeAll("");
    Map<String, String> options =
        Map.of("sum", "true", "index", "frame", "from", "100", "to", "299", "buckets", "20");
    for (int entity = 0; entity < 30; entity++) {
      send(Recordings.scalars("/e" + entity, 10L * entity, 400));
    }
    settle();
    List<Object> sum = rows("histogram", options).get(0);
    assertThat(sum.subList(4, 8))
        .containsExactly(
            "100",
            "10",
            LongStream.rangeClosed(11, 30).map(series -> 10 * series).boxed().toList(),
            true);
    send(new Message.DropStore(Recordings.STORE));
    for (int entity = 0; entity < 6000; entity++) {
      send(Recordings.scalars("/e" + entity, 0, 150), Recordings.scalars("/e" + entity, 150, 400));
    }
    settle();
    sum = rows("histogram", Map.of("sum", "true", "buckets", "40")).get(0);
    assertThat(sum.get(7)).isEqualTo(false);
    assertThat((List<?>) sum.get(6))
        .hasSize(40)
        .allMatch(count -> Math.abs((Long) count - 60_000) < 3000);
  }

  @Test
  void theTreeUnfoldsSearchesAndBoundsItsDepth() throws Exception {
    subscribeAll("");
    for (String entity : List.of("/a/x10", "/a/x2", "/a/x1", "/b/My File", "/c".repeat(5000))) {
      send(Recordings.scalar(entity, 1));
    }
    settle();
    assertThat(rows("tree", Map.of("open", "/\n/a", "limit", "2")))
        .extracting(row -> row.get(1) + " " + row.get(6))
        .containsExactly("/ 3", "/a 3", "/a/x1 0", "/a/x2 0", "/b 1");
    assertThat(rows("tree", Map.of("search", "my f"))).hasSize(1);
    assertThat(rows("tree", Map.of("contents", "/c/**"))).hasSize(33);
    assertThat(rows("stats", Map.of("within", "/a", "limit", "2")))
        .extracting(row -> row.get(1))
        .containsExactly("/a/x1", "/a/x2");
  }

  @Test
  void seriesFollowCollectionAndTheirStateIsCounted() throws Exception {
    subscribeAll("");
    try (Collector collector = new Collector(pipeline, log::add)) {
      collector.set(new MemoryBudget(2_000_000));
      for (int part = 0; part < 300; part++) {
        send(Recordings.scalars("/a/b", 500L * part, 500L * part + 500));
      }
      settle();
      Await.until(
          () -> collector.stats().collectedRows() > 0 && collector.stats().subscriberBytes() > 0);
    }

    settle();
    StoreView view = store.snapshot().store(Recordings.STORE);
    assertThat(rows("tree", Map.of()).get(0).get(2))
        .isEqualTo(Recordings.chunks(view).mapToLong(Chunk::rowCount).sum());
    checkZoom(view, new TimeRange(0, 150_000), 30);
  }

  @Test
  void aStateThatOutgrowsTheLimitIsCutOff() throws Exception {
    ScalarStats stats = subscribe("scalars", new ScalarStats(), "partitioned", true);
    try (Collector collector = new Collector(pipeline, log::add)) {
      collector.set(new MemoryBudget(4_000_000));
      for (int entity = 0; entity < 200; entity++) {
        send(
            Recordings.add(
                "/e" + entity,
                Row.builder()
                    .at(Recordings.FRAME, 1)
                    .with(Recordings.VALUE, Collections.nCopies(64, 1.0).toArray())
                    .build()));
      }
      Await.until(() -> status("scalars").failure() != null);
      assertThat(status("scalars").failure()).contains("over half of the memory limit");
      assertThat(stats.heapBytes()).isZero();
    }
  }

  @Test
  void aSeriesMayHaveBothInfinities() throws Exception {
    subscribeAll("");
    for (double value : List.of(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY)) {
      send(
          Recordings.add(
              "/a", Row.builder().at(Recordings.FRAME, 1).with(Recordings.VALUE, value).build()));
    }
    settle();
    assertThat(rows("stats", Map.of()).get(0).subList(5, 8))
        .containsExactly(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.NaN);
  }

  @Test
  void theTextLogKeepsTheNewestLines() throws Exception {
    subscribe("log", new RecentLines());
    for (int line = 0; line < 600; line++) {
      send(
          Recordings.add(
              "/log",
              Row.builder()
                  .at(Recordings.FRAME, line)
                  .with(Archetypes.TEXT_LOG.field("text"), "line " + line)
                  .build()));
    }
    settle();
    assertThat(rows("log", Map.of()))
        .extracting(row -> row.get(4))
        .hasSize(500)
        .startsWith("line 599")
        .endsWith("line 100");
    send(new Message.DropStore(Recordings.STORE));
    settle();
    assertThat(rows("log", Map.of())).isEmpty();
  }
}

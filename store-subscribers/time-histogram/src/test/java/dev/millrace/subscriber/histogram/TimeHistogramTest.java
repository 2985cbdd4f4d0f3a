package dev.millrace.subscriber.histogram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.TimeRange;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import dev.millrace.testkit.SubscriberContract;
import dev.millrace.testkit.SubscriberHarness;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeHistogramTest extends SubscriberContract {
  private final SubscriberHarness harness = SubscriberHarness.start(new TimeHistogram());

  @Override
  protected StoreSubscriber newSubscriber() {
    return new TimeHistogram();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void bucketsMatchTheStoreAtAnyZoom(int seed) {
    Random random = new Random(seed * 7919L);
    harness.send(new RandomLog(random.nextLong(), 500).arrivals());
    harness.send(new Message.DropStore(Recordings.STORE));
    RandomLog log = new RandomLog(random.nextLong(), 6000);
    List<Message> arrivals = log.arrivals();
    arrivals.forEach(harness::send);
    assertThat(harness.rows(Map.of()))
        .isNotEmpty()
        .isEqualTo(SubscriberHarness.startAfter(arrivals, newSubscriber()).rows(Map.of()));
    checkZoom(new TimeRange(-5, 99_999), 4 + random.nextInt(40));
    for (int i = 0; i < 9; i++) {
      long from = random.nextInt(log.span) - 1L;
      checkZoom(new TimeRange(from, from + random.nextInt(log.span)), 4 + random.nextInt(40));
    }
  }

  @Test
  void followsTheEvictionOfOldRows() {
    for (int part = 0; part < 100; part++) {
      harness.send(Recordings.scalars("/a/b", 500L * part, 500L * part + 500));
      harness.evictOldRows(500_000);
    }
    assertThat(harness.snapshot().store(Recordings.STORE).horizon().times()).containsKey("frame");
    checkZoom(new TimeRange(0, 50_000), 30);
  }

  private void checkZoom(TimeRange range, int buckets) {
    StoreView view = harness.snapshot().store(Recordings.STORE);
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
    List<Object> histogram = harness.rows(options).get(0);
    List<?> counts = (List<?>) histogram.get(6);
    assertThat(counts).hasSizeLessThanOrEqualTo(buckets);
    assertThat(histogram.get(3)).isEqualTo(within(all, range).count());
    for (int i = 0; i < counts.size(); i++) {
      assertThat(counts.get(i))
          .isEqualTo(within(within(all, range).toList(), bucket(histogram, 4, i)).count());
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

  @Test
  void theFarthestTimesFitInOneHistogram() {
    harness.send(
        Recordings.scalar("/x", Long.MAX_VALUE),
        Recordings.scalar("/x", Long.MIN_VALUE + 1),
        Recordings.scalar("/x", 0));
    assertThat(harness.rows(Map.of("buckets", "4")).get(0).get(6))
        .isEqualTo(List.of(1L, 0L, 1L, 1L));
  }

  @Test
  void aSumIsExactUntilThatTakesTooMuchReading() {
    Map<String, String> options =
        Map.of("sum", "true", "index", "frame", "from", "100", "to", "299", "buckets", "20");
    for (int entity = 0; entity < 30; entity++) {
      harness.send(Recordings.scalars("/e" + entity, 10L * entity, 400));
    }
    List<Object> sum = harness.rows(options).get(0);
    assertThat(sum.subList(4, 8))
        .containsExactly(
            "100",
            "10",
            LongStream.rangeClosed(11, 30).map(series -> 10 * series).boxed().toList(),
            true);
    harness.send(new Message.DropStore(Recordings.STORE));
    for (int entity = 0; entity < 6000; entity++) {
      harness.send(
          Recordings.scalars("/e" + entity, 0, 150), Recordings.scalars("/e" + entity, 150, 400));
    }
    sum = harness.rows(Map.of("sum", "true", "buckets", "40")).get(0);
    assertThat(sum.get(7)).isEqualTo(false);
    assertThat((List<?>) sum.get(6))
        .hasSize(40)
        .allMatch(count -> Math.abs((Long) count - 60_000) < 3000);
  }
}

package dev.millrace.subscriber.histogram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.TimeRange;
import dev.millrace.fixtures.Recordings;
import dev.millrace.subscriber.series.ZoomContract;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TimeHistogramTest extends ZoomContract {
  @Override
  protected StoreSubscriber newSubscriber() {
    return new TimeHistogram();
  }

  @Override
  protected void checkZoom(List<Object> histogram, List<Row> all, TimeRange range, int buckets) {
    List<?> counts = (List<?>) histogram.get(6);
    assertThat(counts).hasSizeLessThanOrEqualTo(buckets);
    assertThat(histogram.get(3)).isEqualTo(within(all, range).count());
    for (int i = 0; i < counts.size(); i++) {
      assertThat(counts.get(i))
          .isEqualTo(within(within(all, range).toList(), bucket(histogram, 4, i)).count());
    }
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

package dev.millrace.subscriber.series;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.TimeRange;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks a subscriber that summarises series in buckets against the store, at many zooms. */
public abstract class ZoomContract extends RandomLogContract {
  /**
   * Checks the subscriber's answer for one series.
   *
   * @param answer the series' row in the subscriber's table
   * @param all the rows that the store has of the series, also outside the range
   */
  protected abstract void checkZoom(
      List<Object> answer, List<Row> all, TimeRange range, int buckets);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  public void bucketsMatchTheStoreAtAnyZoom(int seed) {
    Random random = new Random(seed * 7919L);
    RandomLog log = sendRandomLog(random);
    zoom(new TimeRange(-5, 99_999), 4 + random.nextInt(40));
    for (int i = 0; i < 9; i++) {
      long from = random.nextInt(log.span) - 1L;
      zoom(new TimeRange(from, from + random.nextInt(log.span)), 4 + random.nextInt(40));
    }
  }

  @Test
  public void followsTheEvictionOfOldRows() {
    for (int part = 0; part < 100; part++) {
      harness.send(Recordings.scalars("/a/b", 500L * part, 500L * part + 500));
      harness.evictOldRows(500_000);
    }
    assertThat(harness.snapshot().store(Recordings.STORE).horizon().times()).containsKey("frame");
    zoom(new TimeRange(0, 50_000), 30);
  }

  private void zoom(TimeRange range, int buckets) {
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
    checkZoom(harness.rows(options).get(0), all, range, buckets);
  }

  protected static TimeRange bucket(List<Object> row, int startColumn, int number) {
    long step = Long.parseLong((String) row.get(startColumn + 1));
    long start = Long.parseLong((String) row.get(startColumn)) + number * step;
    return new TimeRange(start, start + step - 1);
  }

  protected static Stream<Row> within(List<Row> rows, TimeRange range) {
    return rows.stream().filter(row -> range.contains(row.times().get(Recordings.FRAME)));
  }
}

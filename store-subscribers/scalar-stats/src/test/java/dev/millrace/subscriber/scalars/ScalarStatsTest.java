package dev.millrace.subscriber.scalars;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.subscribe.DerivedLog;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.TimeRange;
import dev.millrace.fixtures.Recordings;
import dev.millrace.store.MemoryStore;
import dev.millrace.subscriber.series.ZoomContract;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScalarStatsTest extends ZoomContract {
  @Override
  protected StoreSubscriber newSubscriber() {
    return new ScalarStats();
  }

  @Override
  protected void checkZoom(List<Object> stats, List<Row> all, TimeRange range, int buckets) {
    DoubleSummaryStatistics whole = values(all.stream()).summaryStatistics();
    assertThat(stats.subList(3, 8))
        .containsExactly(0L, whole.getCount(), whole.getMin(), whole.getMax(), whole.getAverage());
    for (int i = 0; i < ((List<?>) stats.get(10)).size(); i++) {
      DoubleSummaryStatistics part =
          values(within(within(all, range).toList(), bucket(stats, 8, i))).summaryStatistics();
      assertThat(((List<?>) stats.get(10)).get(i))
          .isEqualTo(part.getCount() == 0 ? null : part.getMin());
      assertThat(((List<?>) stats.get(11)).get(i))
          .isEqualTo(part.getCount() == 0 ? null : part.getMax());
    }
  }

  private static DoubleStream values(Stream<Row> rows) {
    return rows.map(row -> row.cells().get(Recordings.VALUE.descriptor()))
        .filter(cell -> cell != null && cell.size() > 0)
        .mapToDouble(cell -> (Double) cell.get(0));
  }

  @Test
  void takesTheFarthestTimesAndRefusesAnUnknownOption() {
    harness.send(
        Recordings.scalar("/x", Long.MAX_VALUE),
        Recordings.scalar("/x", Long.MIN_VALUE + 1),
        Recordings.scalar("/x", 0));
    assertThatThrownBy(() -> harness.rows(Map.of("zoom", "2")))
        .hasMessageContaining("the options are");
    assertThat(harness.rows(Map.of()).get(0).get(4)).isEqualTo(3L);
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
  void aSeriesMayHaveBothInfinities() {
    for (double value : List.of(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY)) {
      harness.send(
          Recordings.add(
              "/a", Row.builder().at(Recordings.FRAME, 1).with(Recordings.VALUE, value).build()));
    }
    assertThat(harness.rows(Map.of()).get(0).subList(5, 8))
        .containsExactly(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.NaN);
  }

  @Test
  void aLimitKeepsTheFirstSeriesOfASubtree() {
    List.of("/a/x10", "/a/x2", "/a/x1", "/b")
        .forEach(entity -> harness.send(Recordings.scalar(entity, 1)));
    assertThat(harness.rows(Map.of("within", "/a", "limit", "2")))
        .extracting(row -> row.get(1))
        .containsExactly("/a/x1", "/a/x2");
  }
}

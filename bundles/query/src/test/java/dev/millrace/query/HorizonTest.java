package dev.millrace.query;

import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.CollectionStep;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.query.Horizons;
import dev.millrace.store.MemoryStore;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A store that has given up old rows answers exactly from its horizon on, and says where that is.
 */
class HorizonTest {
  private static final long HISTORY_BYTES = 250_000;

  private final MemoryStore store = new MemoryStore();
  private final StoreWriter writer = store.openWriter();

  private void collect() {
    for (CollectionStep step = writer.collect(HISTORY_BYTES, Long.MAX_VALUE);
        step != null;
        step = writer.collect(HISTORY_BYTES, Long.MAX_VALUE)) {
      Recordings.commit(store, step);
    }
  }

  private StoreView view() {
    return store.snapshot().store(STORE);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void answersAreExactFromTheHorizonOn(int seed) {
    Random random = new Random(seed * 7919L);
    RandomLog log = new RandomLog(random.nextLong(), 12_000);
    MemoryStore whole = new MemoryStore();
    StoreWriter wholeWriter = whole.openWriter();
    for (Message message : log.arrivals()) {
      writer.write(List.of(message));
      wholeWriter.write(List.of(message));
      collect();
    }
    StoreView all = whole.snapshot().store(STORE);
    assertThat(view().horizon().times()).containsKey("frame");
    view()
        .horizon()
        .times()
        .forEach(
            (timeline, horizon) -> {
              for (EntityPath entity : RandomLog.ENTITIES) {
                for (ComponentSpec component : RandomLog.COMPONENTS) {
                  for (long time :
                      List.of(
                          horizon,
                          horizon + 1,
                          horizon + random.nextInt(log.span),
                          Long.MAX_VALUE)) {
                    assertThat(
                            show(
                                Queries.latestAt(view(), entity, component.name(), timeline, time)))
                        .isEqualTo(
                            show(Queries.latestAt(all, entity, component.name(), timeline, time)));
                  }
                  TimeRange after = new TimeRange(horizon + 1, Long.MAX_VALUE);
                  assertThat(
                          Queries.range(view(), entity, component.name(), timeline, after).stream()
                              .map(HorizonTest::show))
                      .containsExactlyElementsOf(
                          Queries.range(all, entity, component.name(), timeline, after).stream()
                              .map(HorizonTest::show)
                              .toList());
                }
              }
              assertThat(Horizons.describe(view(), timeline, horizon))
                  .get()
                  .asString()
                  .contains("were deleted to make room", timeline);
              assertThat(Horizons.describe(view(), timeline, horizon + 1)).isEmpty();
            });
  }

  private static String show(CellRef cell) {
    return cell == null ? null : cell.rowId() + " " + cell.cell();
  }
}

package dev.millrace.journal;

import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.chunk.EntityPath;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.fixtures.Recordings;
import dev.millrace.ingest.Pipeline;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.query.Queries;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Guarantee 14 for tables and derived rows, on a pipeline with a journal. */
class ResendTest {
  @TempDir Path folder;
  private final List<String> log = new CopyOnWriteArrayList<>();

  private Journaled hub(long memory, Consumer<Pipeline> first) throws InterruptedException {
    return new Journaled(
        new JournalSettings(
            folder,
            1_000_000_000,
            JournalSettings.WhenFull.WAIT,
            100_000,
            new MemoryBudget(memory)),
        new WatchedDisk(),
        log,
        first);
  }

  /**
   * Two slices of rows, each with one value throughout, or one static row. Returns how many rows
   * were stored.
   */
  private static long send(Journaled hub, double first, double second, boolean isStatic)
      throws InterruptedException {
    StateTable.Builder rows = StateTable.builder().integers("frame").numbers("load");
    IntStream.range(0, isStatic ? 1 : 8192)
        .forEach(frame -> rows.row(frame, frame < 4096 ? first : second));
    ConversionOptions options =
        new ConversionOptions(
            isStatic ? List.of() : List.of("frame"),
            false,
            isStatic,
            false,
            null,
            null,
            false,
            List.of());
    Conversion table =
        new Conversion(
            rows.build().toTable().reader(),
            "table",
            isStatic ? "limits" : "table",
            STORE,
            options,
            note -> {});
    return hub.pipeline.ingest(table, DamagePolicy.STOP).rows();
  }

  private static List<Object> valuesAt(Journaled hub, long... frames) {
    try (Reading reading = hub.open(STORE)) {
      return LongStream.of(frames)
          .mapToObj(
              frame ->
                  Queries.latestAt(reading, EntityPath.parse("/table"), "load", "frame", frame)
                      .cell()
                      .get(0))
          .toList();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {2_000_000, 1_000_000_000})
  void aTableIsStoredOnceAndACorrectedOneWinsWhole(long memory) throws Exception {
    try (Journaled hub = hub(memory, pipeline -> {})) {
      assertThat(send(hub, 1, 1, false)).isEqualTo(8192);
      assertThat(send(hub, 2, 1, false)).isEqualTo(8192);
      assertThat(send(hub, 1, 2, false)).isEqualTo(8192);
      assertThat(send(hub, 5, 6, true)).isPositive();
      LongStream.range(0, 40)
          .forEach(
              frame ->
                  assertThatCode(() -> hub.acknowledge(Recordings.image(frame, 100_000)))
                      .doesNotThrowAnyException());
      assertThat(send(hub, 1, 1, false)).isZero();
      assertThat(send(hub, 5, 6, true)).isZero();
      assertThat(valuesAt(hub, 0, 8000)).containsExactly(1.0, 2.0);
    }
    try (Journaled hub = hub(memory, pipeline -> {})) {
      assertThat(send(hub, 2, 1, false) + send(hub, 5, 6, true)).isZero();
      assertThat(valuesAt(hub, 0, 8000)).containsExactly(1.0, 2.0);
    }
  }

  @Test
  void rowsThatAreLoggedBeforeTheJournalIsLoadedHideNoOlderOnes() throws Exception {
    StoreId newer = StoreId.recording("tests", "newer");
    try (Journaled hub = hub(1_000_000, pipeline -> {})) {
      hub.acknowledge(Recordings.scalars("/a", 0, 5));
      for (int frame = 0; frame < 40; frame++) {
        hub.acknowledge(Recordings.in(newer, Recordings.image(frame, 100_000)));
      }
    }
    MessageBatch early = MessageBatch.of(List.of(Recordings.scalar("/a", 5)));
    Consumer<Pipeline> logEarly =
        pipeline ->
            assertThatCode(
                    () -> {
                      IngestSession session = pipeline.open(DamagePolicy.STOP);
                      session.submit(early);
                      session.flush();
                    })
                .doesNotThrowAnyException();
    try (Journaled hub = hub(1_000_000, logEarly)) {
      assertThat(hub.allFrames(STORE)).isEqualTo(Recordings.range(0, 6));
    }
  }
}

package dev.millrace.itests.tentimes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.fixtures.Fleet;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.HubProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The features whose job is the size of one run, which a hub has only on disk. */
public final class LargeRunJobs {
  private static final StoreId RUN = StoreId.recording("fleet", "large");
  private static final String PAGE = "recording?recording=fleet/large&index=frame&entity=";
  private static final int CHUNK_ROWS = 2000;
  private static final int ROWS_PER_LOG_LINE = 10;
  private static final int ROWS_PER_ENTITY = 10;

  /** More than a hub loads into memory at its start. */
  private static final int LATER_RUNS = 300;

  private LargeRunJobs() {}

  public static void manyRows(Meter meter, int rows) throws Exception {
    HubProcess hub =
        serveFromDisk(
            meter,
            IntStream.iterate(0, from -> from < rows, from -> from + CHUNK_ROWS)
                .mapToObj(from -> rows(from, Math.min(rows, from + CHUNK_ROWS))));
    Path table = meter.file("speed.csv");
    for (Object source : List.of(hub.url, hub.directory)) {
      meter.command(
          source instanceof Path ? "`query` of a data directory" : "`query` from a hub's disk",
          "query",
          source,
          "--recording=large",
          "--index=frame",
          "--contents=/speed",
          "--flat",
          "-o",
          table);
      assertThat(Series.inCsv(table)).isEqualTo(Series.upTo(rows));
    }
    String sum = "SELECT count(*), sum(scalars) FROM \"/speed\"";
    assertThat(
            Series.inSqlAnswer(
                meter.command(
                    "`sql` on one run", "sql", hub.url, sum, "--recording=large", "--format=csv")))
        .isEqualTo(Series.upTo(rows));

    meter.measure(
        "The console's series, 10 times",
        () -> {
          for (int view = 0; view < 10; view++) {
            JsonNode line = meter.console(PAGE + "/speed").at("/plotted/scalars/0/lines/0");
            assertThat(line.get("count").asInt()).isEqualTo(rows);
            assertThat(line.get("max").asDouble()).isEqualTo(rows - 1.0);
          }
        });
    meter.measure(
        "The console's log, a line in 10 rows, 10 searches",
        () -> {
          for (int search = 0; search < 10; search++) {
            assertThat(meter.console(PAGE + "/log&text=reached").at("/log/matching").asInt())
                .isEqualTo((rows + ROWS_PER_LOG_LINE - 1) / ROWS_PER_LOG_LINE);
          }
        });
    download(meter, "/speed", Series.upTo(rows));
  }

  private static List<Message> rows(int from, int to) {
    Row[] lines =
        IntStream.iterate(from, frame -> frame < to, frame -> frame + ROWS_PER_LOG_LINE)
            .mapToObj(
                frame ->
                    Row.builder()
                        .at(Recordings.FRAME, frame)
                        .with(Archetypes.TEXT_LOG.field("text"), "Reached waypoint " + frame)
                        .build())
            .toArray(Row[]::new);
    return List.of(
        Recordings.in(RUN, Recordings.scalars("/speed", from, to)),
        Recordings.in(RUN, Recordings.add("/log", lines)));
  }

  public static void manyEntities(Meter meter, int entities) throws Exception {
    HubProcess hub =
        serveFromDisk(
            meter,
            IntStream.range(0, entities)
                .mapToObj(number -> "/side" + number % 2 + "/sensor" + number)
                .map(entity -> Recordings.scalars(entity, 0, ROWS_PER_ENTITY))
                .map(chunk -> List.of(Recordings.in(RUN, chunk))));
    Series all = Series.upTo(ROWS_PER_ENTITY).times(entities);
    Path table = meter.file("all.csv");
    meter.command(
        "`query --long` from a hub's disk",
        "query",
        hub.url,
        "--recording=large",
        "--index=frame",
        "--long",
        "--flat",
        "-o",
        table);
    assertThat(Series.inCsv(table)).isEqualTo(all);
    meter.measure(
        "The console's page of a run, 3 times",
        () -> {
          for (int view = 0; view < 3; view++) {
            assertThat(meter.console(PAGE + "/").at("/plotted/scalar_entities").asInt())
                .isEqualTo(entities);
          }
        });
    download(meter, "/side1/sensor1", all);
    meter.command(
        "`drop --contents`",
        "drop",
        hub.url,
        "large",
        "--contents=/side1/**",
        "--data-dir",
        hub.directory);
    assertThat(status(hub).entities()).isEqualTo(entities - entities / 2);
  }

  private static void download(Meter meter, String entity, Series expected) throws Exception {
    try (CatalogClient catalog = new CatalogClient(meter.hub().url)) {
      meter.measure(
          "The catalog's download",
          () -> {
            assertThat(catalog.manifest("large").toStringUtf8().contains(entity))
                .as("the manifest names %s", entity)
                .isTrue();
            assertThat(catalog.download()).isEqualTo(expected);
          });
    }
  }

  /** Pushes the run out of memory with later runs and a restart. */
  private static HubProcess serveFromDisk(Meter meter, Stream<List<Message>> run) throws Exception {
    SampleRuns.send(meter.serve("data"), run);
    SampleRuns.send(
        meter.hub(),
        IntStream.range(0, LATER_RUNS)
            .mapToObj(number -> new Fleet().run("later-" + number, "2025-01-01T00:00:00Z"))
            .map(Fleet::messages));
    meter.stopHubs();
    HubProcess hub = meter.serveWithConsole("data");
    SampleRuns.awaitCompaction(hub);
    assertThat(status(hub).memoryRows()).isZero();
    hub.awaitQuiet();
    return hub;
  }

  private static StoreStatus status(HubProcess hub) throws InterruptedException {
    return hub.client().stores(RecordingChoice.named("large")).get(0);
  }
}

package dev.millrace.itests.tentimes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.fixtures.Await;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.HubProcess;
import dev.millrace.rrd.Rrds;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The features whose job is the number of runs. In a hub's journal, each run is also a file. */
public final class ManyRunJobs {
  private static final String EVERY_OTHER_RUN = "--property=robot.name=r1";

  private ManyRunJobs() {}

  public static void onHub(Meter meter, int runs) throws Exception {
    meter.measure(
        "Ingesting runs",
        () ->
            SampleRuns.send(
                meter.serve("data"), IntStream.range(0, runs).mapToObj(SampleRuns::run)));
    meter.stopHubs();
    meter.measure(
        "Sorting the journal by run", () -> SampleRuns.awaitCompaction(meter.serve("data")));
    meter.stopHubs();
    meter.measure("Starting a hub", () -> meter.serveWithConsole("data"));
    HubProcess hub = meter.hub();
    question(meter, "on a hub", hub.url, runs);
    browse(meter, runs);
    backUp(meter, runs);
    change(meter, "on a hub", runs, hub.url, "--data-dir", hub.directory);
    meter.stopHubs();

    // The backup has all the runs, as they were before the change.
    forward(meter, "backup", runs);
    change(meter, "in a data directory", runs, meter.file("central"));
    meter.measure(
        "Retention",
        () -> {
          HubProcess expiring = meter.serve("backup", "--retain", "1s");
          Await.until(
              () -> {
                Thread.sleep(250);
                return expiring
                        .log()
                        .lines()
                        .filter(line -> line.contains("retention deleted"))
                        .count()
                    == runs;
              });
          SampleRuns.awaitCompaction(expiring);
        });
    assertThat(meter.hub().client().stores()).isEmpty();
  }

  public static void inFolder(Meter meter, int runs) throws Exception {
    Path folder = Files.createDirectory(meter.file("runs"));
    for (int run = 0; run < runs; run++) {
      Files.write(folder.resolve(run + ".rrd"), Rrds.write(SampleRuns.run(run)));
    }
    question(meter, "in a folder", folder, runs);
    meter.measure(
        "`serve --catalog`, and listing it",
        () -> {
          try (CatalogClient catalog =
              new CatalogClient(meter.serve("data", "--catalog", folder).url)) {
            assertThat(catalog.countRuns()).isEqualTo(runs);
          }
        });
    meter.stopHubs();
    change(meter, "in a folder", runs, folder);
    change(meter, "in one file", runs, meter.file("export.rrd"));
  }

  private static void question(Meter meter, String where, Object source, int runs)
      throws Exception {
    assertThat(names(meter.command("`list` " + where, "list", source, "--json"))).hasSize(runs);
    assertThat(
            names(
                meter.command(
                    "`list --property` " + where, "list", source, EVERY_OTHER_RUN, "--json")))
        .hasSize(runs / 2)
        .allMatch(name -> name.matches("run-\\d*[13579]"));

    Path table = meter.file("speed.csv");
    meter.command(
        "`query` across runs " + where,
        "query",
        source,
        "--recording=run-*",
        "--index=frame",
        "--contents=/speed",
        "--flat",
        "-o",
        table);
    assertThat(Series.inCsv(table)).isEqualTo(SampleRuns.SPEED.times(runs));

    String join =
        "SELECT count(*), sum(scalars) FROM \"/speed\" JOIN recordings USING (recording_id)"
            + " WHERE \"robot.name\" = 'r1'";
    assertThat(
            Series.inSqlAnswer(
                meter.command("`sql` " + where, "sql", source, join, "--format=csv")))
        .isEqualTo(SampleRuns.SPEED.times(runs / 2));

    Path export = meter.file("export.rrd");
    meter.command("`export` " + where, "export", source, "--recording=run-*", "-o", export);
    assertThat(Series.inRecording(export)).isEqualTo(SampleRuns.SPEED.times(2L * runs));
  }

  /** Tags every other run, drops an entity of the runs that have the tag, and then those runs. */
  private static void change(Meter meter, String where, int runs, Object source, Object... admin)
      throws Exception {
    meter.command("`tag` " + where, "tag", source, EVERY_OTHER_RUN, "verdict=crash");
    for (List<String> options : List.of(List.of("--contents", "/speed"), List.<String>of())) {
      meter.measure(
          (options.isEmpty() ? "`drop` " : "`drop --contents` ") + where,
          () -> {
            String output =
                meter.run(
                    Stream.of(
                            List.of("drop", source, "--property=verdict=crash", "--yes"),
                            options,
                            List.of(admin))
                        .flatMap(List::stream)
                        .toArray());
            assertThat(output.lines())
                .hasSize(runs / 2)
                .allMatch(line -> line.startsWith("Dropped 1 entity") != options.isEmpty());
            if (admin.length > 0) {
              SampleRuns.awaitCompaction(meter.hub());
            }
          });
    }
    assertThat(names(meter.run("list", source, "--json")))
        .hasSize(runs - runs / 2)
        .allMatch(name -> name.matches("run-\\d*[02468]"));
  }

  private static List<String> names(String listing) throws Exception {
    return Meter.JSON.readTree(listing).findValuesAsText("recording_id");
  }

  private static void browse(Meter meter, int runs) throws Exception {
    meter.measure(
        "The console's list of runs, 10 searches",
        () -> {
          for (int search = 0; search < 10; search++) {
            JsonNode page = meter.console("runs?sort=name&search=robot.name%3Dr1");
            assertThat(page.get("matching").asInt()).isEqualTo(runs / 2);
          }
        });
    try (CatalogClient catalog = new CatalogClient(meter.hub().url)) {
      meter.measure(
          "The catalog's list of runs, 10 times",
          () -> {
            for (int listing = 0; listing < 10; listing++) {
              assertThat(catalog.countRuns()).isEqualTo(runs);
            }
          });
      meter.measure(
          "The catalog's download",
          () -> assertThat(catalog.download()).isEqualTo(SampleRuns.SPEED.times(2L * runs)));
    }
  }

  /** The copy's rows are checked when they have been forwarded. */
  private static void backUp(Meter meter, int runs) throws Exception {
    Object[] backup = {"backup", meter.hub().url, meter.file("backup")};
    assertThat(meter.command("The first `backup`", backup).replace(",", ""))
        .contains(runs + " recordings");
    assertThat(meter.command("A repeated `backup`", backup)).contains("in 0 files");
  }

  private static void forward(Meter meter, String directory, int runs) throws Exception {
    HubProcess central = meter.serve("central");
    central.awaitQuiet();
    meter.measure(
        "Forwarding a backlog, both hubs",
        () -> {
          HubProcess robot = meter.serve(directory, "--forward-to", central.url);
          Await.until(
              () -> {
                Thread.sleep(500);
                return robot.client().status().forwarding().backlogBytes() == 0;
              });
        });
    assertThat(central.client().stores())
        .hasSize(runs)
        .extracting(StoreStatus::rows)
        .containsOnly((long) SampleRuns.ROWS);
    meter.stopHubs();
  }
}

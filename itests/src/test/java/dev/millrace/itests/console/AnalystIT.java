package dev.millrace.itests.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.itests.Browser;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import dev.millrace.sdk.Components;
import dev.millrace.sdk.Recording;
import dev.millrace.sdk.Scalars;
import dev.millrace.sdk.SeriesLines;
import dev.millrace.sdk.TextLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;

/** An analyst's jobs in the console, on runs that are on disk alone. */
class AnalystIT {
  private static final long NOON =
      Instant.parse("2025-06-01T12:00:00Z").getEpochSecond() * 1_000_000_000L;
  private static final String RUN = "#recordings?recording=fleet/run-7";

  @TempDir static Path folder;
  private static Browser browser;
  private static HubProcess hub;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser();
    hub = new HubProcess(folder.resolve("data"), "--memory-limit", "64MB", "--trust", "127.0.0.1");
    for (int run = 0; run < 30; run++) {
      try (Recording recording =
          Recording.builder("fleet").recordingId("run-" + run).connect(hub.url).open()) {
        recording.setName("Drive " + run);
        recording.sendProperty("robot", Components.of("name", "r" + run % 3));
        for (int frame = 0; frame < 100; frame++) {
          recording.setSequence("frame", 1000L * run + frame);
          recording.log("speed", Scalars.of((double) (run + frame)));
        }
        if (run == 7) {
          logEverything(recording);
        }
      }
    }
    hub.send(
        LongStream.range(0, 60).mapToObj(frame -> Recordings.photo(frame, 1_000_000)).toList());
    assertThat(hub.client().stores(RecordingChoice.named("run-7")).get(0).memoryRows())
        .isLessThan(400);
  }

  private static void logEverything(Recording recording) {
    recording.resetTime();
    recording.logStatic(
        "arm/joints",
        new SeriesLines().names("base", "shoulder", "elbow", "wrist", "hand", "finger"));
    recording.logStatic("calibration/camera", Components.of("focal_length", 512.25));
    for (int step = 0; step < 5000; step++) {
      recording.setTimestampNanos("clock", NOON + step * 1_000_001L);
      recording.log("arm/joints", Scalars.of(step == 2500 ? 1234567.89 : 1, 2, 3, 4, 5, step));
      recording.log(
          "log",
          TextLog.of(step == 10 ? "long " + "x".repeat(5000) + " end" : "line " + step)
              .level(step % 1000 == 17 ? "ERROR" : "INFO"));
    }
    recording.resetTime();
    for (int frame = 0; frame < 100; frame++) {
      recording.setSequence("frame", frame);
      recording.log("gappy", Scalars.of(frame >= 30 && frame < 60 ? Double.NaN : frame));
      for (int part = 0; frame == 0 && part < 300; part++) {
        recording.log("parts/p" + part + "/load", Scalars.of((double) part));
      }
    }
  }

  @AfterAll
  static void stop() throws IOException {
    if (browser != null) {
      browser.close();
      hub.close();
    }
  }

  private static void open(String address, String selector, String text) throws Exception {
    browser.open(hub.console() + address);
    browser.awaitText(selector, text);
  }

  @AfterEach
  void noScriptFailed() {
    assertThat(browser.errors()).allMatch(error -> error.contains("status of 400"));
  }

  @Test
  void aRunIsFoundByItsPropertiesAndOpensInRerun() throws Exception {
    open("#recordings", "#pager", "Runs 1 to 31 of 31");
    assertThat(browser.text("#runs"))
        .containsPattern(
            "(?s)Drive 29\\s+fleet/run-29\\s+\\d{4}-\\d\\d-\\d\\d \\d\\d:.*kB.*robot.name=r2.*Drive 0\\b");
    browser.find("#find").sendKeys("robot.name=r1 drive");
    browser.awaitText("#pager", "Runs 1 to 10 of 10");
    browser.click("button[name='sort size']");
    Await.until(() -> browser.text("#runs a.run").startsWith("Drive 7"));
    String link = Run.millrace("open", hub.url, "run-7", "--no-viewer").ok().strip();
    assertThat(browser.find("#runs a.viewer").getDomAttribute("href")).isEqualTo(link);
    open(RUN + "&index=frame&from=10&to=30", "#facts", "Started");
    assertThat(browser.find("#open").getDomAttribute("href")).isEqualTo(link + "#when=frame@20");
  }

  @Test
  void errorsAreFoundByLevelTextAndRange() throws Exception {
    open(RUN + "&entity=/log&index=clock", "#pager", "Lines 1 to 100 of 5,000");
    browser.click("#log button.more");
    browser.awaitText("#log", "x end");
    browser.click("#level option[value='ERROR']");
    browser.awaitText("#pager", "Lines 1 to 5 of 5");
    assertThat(browser.text("#log"))
        .containsPattern("2025-06-01 12:00:04.017004017 UTC\\s+ERROR\\s+/log\\s+line 4017");
    browser.find("#text").sendKeys("LINE 30");
    browser.awaitText("#pager", "Lines 1 to 1 of 1");
    open(
        RUN
            + "&entity=/log&index=clock&level=ERROR&from=2025-06-01T12:00:01Z&to=2025-06-01T12:00:03Z",
        "#pager",
        "Lines 1 to 2 of 2");
  }

  @Test
  void aSpikeIsReadOutExactlyAtItsOwnTimeBesideEverySeries() throws Exception {
    open(RUN + "&entity=/arm&index=clock", "#scalars", "5,000 values, 1 to 1234567.89");
    browser.pointAt("#scalars", 0.502, 0.15).perform();
    browser.awaitText("#scalars .legend", "1234567.89 at 2025-06-01 12:00:02.5000025 UTC");
    assertThat(browser.text("#scalars .legend"))
        .containsPattern("(?s)base.*shoulder\\s*2 at.*elbow.*wrist.*hand.*finger\\s*2\\d{3} at");
    assertThat(
            browser.run(
                "const {TimeAxis} = await import('/time.js'); return new TimeAxis('timestamp', args[0], args[0]).label(43200)",
                "" + NOON))
        .isEqualTo("12:00:00\n2025-06-01 UTC");
    open(
        RUN
            + "&entity=/arm&index=clock&from=2025-06-01T12:00:02.5000025Z&to=2025-06-01T12:00:02.5000025Z",
        "#scalars",
        "1 value, 1234567.89");
  }

  @Test
  void nanIsAGapAndTheFiguresFollowTheZoomWhichBackUndoes() throws Exception {
    open(RUN + "&index=frame", "#tree", "gappy");
    browser.click("#tree button[name='/gappy']");
    Await.until(
        () -> browser.text("#scalars .legend").strip().equals("70 values, 0 to 99, 30 NaN"));
    String drawn =
        """
        const canvas = document.querySelector('#scalars canvas');
        const [area, all] = [document.querySelector('#scalars .u-over'), canvas].map(element => element.getBoundingClientRect());
        const {data} = canvas.getContext('2d').getImageData((area.left - all.left + args[0] / 99 * area.width) * devicePixelRatio, 0, 2, canvas.height);
        return data.some((red, i) => i % 4 == 0 && data[i + 3] > 60 && Math.abs(red - data[i + 2]) > 80);
        """;
    Await.until(
        () ->
            Stream.of(20, 32, 45, 57, 70)
                .map(frame -> browser.run(drawn, frame))
                .toList()
                .equals(List.of(true, false, false, false, true)));
    browser
        .pointAt("#scalars", 0.705, 0.5)
        .clickAndHold()
        .moveByOffset(40, 0)
        .moveByOffset(40, 0)
        .release()
        .moveToElement(browser.find("#scalars h2"))
        .perform();
    Await.until(
        () -> browser.text("#scalars .legend").strip().matches("\\d+ values, 69 to [78]\\d"));
    browser.driver.navigate().back();
    browser.awaitText("#scalars .legend", "0 to 99");
    browser.driver.navigate().back();
    browser.awaitText("#density", "Rows of / over time");
  }

  @Test
  void aLinkShowsWhatItNamesOrSaysWhyNot() throws Exception {
    open("#recordings?recording=fleet/gone", "#problem", "No such recording: fleet/gone");
    assertThat(browser.driver.getCurrentUrl()).endsWith("fleet/gone");
    open(RUN + "&entity=/nothing", "#density", "No such entity: /nothing");
    open(RUN + "&entity=/parts/p250/load&index=frame", "#tree [aria-current='true']", "load");
    open(RUN + "&entity=/calibration/camera", "#density", "only static data");
    assertThat(browser.text("#values")).containsPattern("focal_length\\s+static\\s+512.25");
    open(RUN + "&entity=/gappy&index=clock", "#density", "no rows on the timeline clock");
    browser.click("#density a[href*='index=frame']");
    browser.awaitText("#scalars", "70 values");
  }

  @Test
  void runsAreLaidOverEachOtherFromTheirStarts() throws Exception {
    open("#recordings", "#runs", "Drive 20");
    browser.click("input[name='pick fleet/run-20']");
    browser.click("input[name='pick fleet/run-29']");
    browser.awaitText("#compare", "2 runs");
    browser.click("#compare");
    browser.awaitText("#scalars", "29 to 128");
    browser.pointAt("#scalars", 50.0 / 99, 0.5).perform();
    Await.until(
        () ->
            browser
                .text("#scalars .legend")
                .matches("(?s)Drive 20\\s*70 at 50\\s*Drive 29\\s*79 at 50\\s*"));
  }

  @Test
  void theRangeInViewDownloadsAsTheCommandsWouldGiveIt() throws Exception {
    open(RUN + "&entity=/gappy&index=frame&from=10&to=19", "#scalars", "10 values");
    assertThat(browser.download("#download-csv", "fleet-run-7.csv"))
        .content()
        .hasLineCount(11)
        .isEqualTo(
            csv(hub.url, "--recording", "run-7", "--contents", "/gappy", "--from", 10, "--to", 19));
    String values = "frame,/gappy:Scalars:scalars";
    // A cut recording also has the last row before the range, which a viewer shows at its start.
    assertThat(csv(browser.download("#download-rrd", "fleet-run-7.rrd"), "--select", values))
        .hasLineCount(12)
        .startsWith(values + "\n9,9.0\n")
        .endsWith("19,19.0\n");
    assertThat(
            csv(browser.download("#download-parquet", "fleet-run-7.parquet"), "--select", values))
        .hasLineCount(11)
        .endsWith("19,19.0\n");
  }

  private static String csv(Object... arguments) {
    return Run.millrace(
            Stream.concat(
                    Stream.of("query", "--index", "frame", "--flat", "--format", "csv"),
                    Stream.of(arguments))
                .toArray())
        .ok();
  }

  private static StateTable parts(String version) {
    StateTable.Builder table = StateTable.builder().integers("n").text("note");
    IntStream.rangeClosed(1, 60_000)
        .forEach(row -> table.row(row, version + " " + row + "\nsecond line"));
    return table.build();
  }

  @Test
  void aLongTableIsPagedWithinOneVersion() throws Exception {
    hub.keep("parts", parts("old"));
    open("#tables?name=parts", "#pager", "Rows 1 to 50 of 60,000");
    assertThat(browser.find("#rows td.cell span").getSize().height)
        .as("both lines")
        .isGreaterThan(30);
    browser.find("#pager input").sendKeys("50,000", Keys.ENTER);
    browser.awaitText("#rows", "old 50000");
    assertThat(browser.driver.getCurrentUrl()).contains("page=1000");
    browser.run("document.querySelector('#rows').scrollTop = 500");
    hub.keep("parts", parts("new"));
    browser.click("button[name='Next']");
    browser.awaitText("#rows", "old 50001");
    assertThat(
            browser.run(
                "return [document.querySelector('#rows').scrollTop, document.activeElement.name]"))
        .isEqualTo(List.of(0L, "Next"));
    browser.awaitText("#version", "replaced");
    browser.click("#again");
    browser.awaitText("#rows", "new 50001");
  }

  @Test
  void noViewIsWiderThanAPhone() throws Exception {
    Dimension before = browser.driver.manage().window().getSize();
    browser.driver.manage().window().setSize(new Dimension(390, 850));
    try {
      for (String view :
          List.of("#ingestion", "#recordings", RUN + "&index=clock", "#tables", "#plugins")) {
        open(view, "main .card", "e");
        assertThat(browser.run("return document.documentElement.scrollWidth <= innerWidth"))
            .as(view)
            .isEqualTo(true);
      }
    } finally {
      browser.driver.manage().window().setSize(before);
    }
  }
}

package dev.millrace.itests.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.fixtures.Await;
import dev.millrace.internal.hub.EntryIds;
import dev.millrace.itests.Browser;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.sdk.SdkIT;
import dev.millrace.sdk.Delivery;
import dev.millrace.sdk.Recording;
import dev.millrace.sdk.Scalars;
import dev.millrace.sdk.TextLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** The console in a real browser. */
class ConsoleIT {
  private static final String MARKUP = "<img src=x onerror=document.title=1><b>bold";
  private static Browser browser;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    browser = new Browser("--use-angle=swiftshader", "--enable-unsafe-swiftshader");
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  private static Recording logTo(HubProcess hub) {
    return Recording.builder("robot").recordingId("one").connect(hub.url).open();
  }

  private static void logWave(Recording recording, String entity, int from, int to) {
    for (int frame = from; frame < to; frame++) {
      recording.setSequence("frame", frame);
      recording.log(entity, Scalars.of(Math.sin(frame / 50.0)));
    }
    assertThat(recording.flush(Duration.ofSeconds(45))).isEqualTo(Delivery.DURABLE);
  }

  @Test
  void liveDataAppearsIsPlottedAndOutlastsARestart() throws Exception {
    int port = SdkIT.freePort();
    try (HubProcess hub = new HubProcess(folder, "--console-port", port)) {
      browser.open(hub.consoleLink());
      browser.awaitText("#welcome", "rr.connect_grpc(\"" + hub.url + "\")");
      assertThat(browser.driver.getCurrentUrl()).doesNotContain(hub.token());
      try (Recording recording = logTo(hub)) {
        logWave(recording, "arm/angle", 0, 1000);
        browser.awaitText("#figures", "1,001");
        assertThat(browser.text("#welcome")).isEmpty();
        Await.until(() -> browser.colouredPixels("#chart-rows") > 100);

        openTheRun();
        browser.awaitText("#scalars", "1,000 values");
        logWave(recording, "arm/angle", 1000, 2000);
        browser.awaitText("#scalars", "2,000 values");
        Await.until(
            () ->
                browser.colouredPixels("#scalars") > 1000
                    && browser.colouredPixels("#density") > 1000);
        logWave(recording, "leg/knee", 0, 10);
      }
      zoomSearchAndPage();
      assertThat(browser.errors()).isEmpty();
      hub.kill();
      browser.awaitText("#lost", "does not answer");
    }
    try (HubProcess hub = new HubProcess(folder, "--console-port", port)) {
      browser.awaitText("#state", "Up");
      assertThat(browser.text("#lost")).isEmpty();
      openTheRun();
      browser.awaitText("#scalars", "2,000 values");
      assertThat(hub.stop()).isZero();
    }
  }

  private static void openTheRun() throws Exception {
    browser.click("nav a[href='#recordings']");
    browser.click("#runs a.run");
  }

  private static void zoomSearchAndPage() throws Exception {
    browser.awaitText(".readout", "2,010 rows");
    new Actions(browser.driver)
        .moveToElement(browser.driver.findElement(By.cssSelector("#density .u-over")))
        .clickAndHold()
        .moveByOffset(60, 0)
        .moveByOffset(60, 0)
        .release()
        .moveToElement(browser.driver.findElement(By.id("facts")))
        .perform();
    browser.awaitText("#whole", "Show all");
    Matcher range =
        Pattern.compile("from=(\\d+)&to=(\\d+)").matcher(browser.driver.getCurrentUrl());
    assertThat(range.find()).isTrue();
    browser.awaitText(
        ".readout", Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) + 1 + " rows");
    browser.click("#whole");

    browser.driver.findElement(By.id("search")).sendKeys("KNEE");
    browser.awaitText("#tree", "/leg/knee");
    assertThat(browser.text("#tree")).doesNotContain("arm");
    browser.click("#tree button[name='/leg/knee']");
    Await.until(() -> browser.text("#scalars h2 .name").equals("/leg/knee"));

    browser.click("nav a[href='#tables']");
    browser.click("#names button[name='scalar-stats']");
    browser.awaitText("#pager", "Rows 1 to 4 of 4");
    assertThat(browser.text("#rows")).contains("/leg/knee", "mean");
    browser.driver.findElement(By.id("options")).sendKeys("contents=/leg/**", Keys.ENTER);
    browser.awaitText("#pager", "Rows 1 to 2 of 2");
  }

  @Test
  void theTokenSwapsStrategiesAndSubscribersAndNothingElseDoes() throws Exception {
    try (HubProcess hub = new HubProcess(folder);
        Recording recording = logTo(hub);
        Site other = new Site(folder)) {
      logWave(recording, "arm/angle", 0, 100);
      String post =
          "return fetch(args[0], {method: 'POST', ...args[1]}).then(answer => answer.status, () => -1)";
      String swap = hub.console() + "api/strategy?name=single";
      browser.open(hub.console() + "#plugins");
      browser.awaitText("#locked", "admin-token");
      assertThat(browser.run(post, swap, Map.of())).isEqualTo(401L);
      browser.driver.findElement(By.cssSelector("#locked input")).sendKeys("a-guess", Keys.ENTER);
      browser.awaitText("#locked", "not a token of this hub");
      assertThat(browser.find("button[name='strategy single']").isEnabled()).isFalse();

      browser.open(other.url("127.0.0.1"));
      assertThat(
              browser.run(
                  post, swap, Map.of("headers", Map.of("Authorization", "Bearer " + hub.token()))))
          .isEqualTo(-1L);
      browser.run(post, swap, Map.of("mode", "no-cors"));
      browser.open(hub.console().replace("127.0.0.1", "rebound.test"));
      assertThat(browser.text("body")).contains("does not go by the name 'rebound.test'");
      assertThat(hub.client().status().strategy()).isEqualTo("partitioned");

      browser.open(hub.consoleLink());
      browser.click("nav a[href='#plugins']");
      browser.click("button[name='strategy single']");
      Await.until(() -> hub.client().status().strategy().equals("single"));
      browser.click("button[name='subscriber scalar-stats']");
      browser.awaitText("#subscribers", "paused");
      browser.click("nav a[href='#ingestion']");
      browser.awaitText("#swap", "Swapped to single");
      openTheRun();

      browser.awaitText("#scalars", "100 values");
    }
  }

  @Test
  void aSingleInstantIsDrawnHoweverLargeItsTime() throws Exception {
    try (HubProcess hub = new HubProcess(folder);
        Recording recording = logTo(hub)) {
      recording.setSequence("frame", 1_700_000_000_000_000_000L);
      recording.log("a", Scalars.of(1));
      for (String index : List.of("frame", "log_time")) {
        browser.open(hub.console() + "#recordings?recording=robot/one&index=" + index);
        browser.awaitText("#scalars", "1 value");
        Await.until(
            () ->
                browser.colouredPixels("#scalars") > 0 && browser.colouredPixels("#density") > 100);
        assertThat(browser.errors()).isEmpty();
      }
    }
  }

  @Test
  void markupStaysText() throws Exception {
    Path plugins = Files.createDirectory(folder.resolve("plugins"));
    Files.writeString(plugins.resolve(MARKUP + ".jar"), "no jar");
    try (HubProcess hub =
            new HubProcess(
                folder.resolve("data"),
                "--plugins",
                plugins,
                "--subscribers",
                "entity-tree,text-log");
        Recording recording = Recording.builder(MARKUP).connect(hub.url).open()) {
      recording.log(MARKUP, TextLog.of(MARKUP).level(MARKUP));
      logWave(recording, "wave", 0, 10);
      browser.open(hub.console() + "#recordings");
      assertIsText("#runs", MARKUP);
      openTheRun();
      String escaped = EntityPath.parse(MARKUP).toString().substring(1);
      assertIsText("#tree", escaped);
      assertIsText("#log", MARKUP);
      assertIsText("#recording", MARKUP);

      browser.driver.get(hub.console() + "#tables?name=text-log");
      assertIsText("#rows", MARKUP);
      browser.click("nav a[href='#plugins']");
      assertIsText("#files", MARKUP);
      assertThat(browser.errors()).isEmpty();
      assertThat(
              browser.run(
                  "try { document.body.innerHTML = args[0] } catch (e) { return e.name }", MARKUP))
          .isEqualTo("TypeError");
    }
  }

  private static void assertIsText(String selector, String text) throws Exception {
    browser.awaitText(selector, text);
    assertThat(browser.driver.findElements(By.cssSelector("main img, main b"))).isEmpty();
    assertThat(browser.driver.getTitle()).isEqualTo("Millrace");
  }

  @Test
  void rerunsWebViewerReadsHistoryAndLiveData() throws Exception {
    assumeTrue(!Browser.IS_FIREFOX, "Firefox has no WebGL without a screen");
    String viewer = System.getProperty("rerun.web", "");
    assumeTrue(!viewer.isEmpty(), "give -Drerun.web=$(itests/rerun/install-web-viewer)");
    try (HubProcess hub = new HubProcess(folder);
        Recording recording = logTo(hub);
        Site site = new Site(Path.of(viewer))) {
      logWave(recording, "arm/angle", 0, 300);
      startWebViewer(site, "rerun+" + hub.console() + "proxy");
      String last = "return viewer.get_time_range('one', 'frame')?.max ?? -1";
      Await.until(() -> ((Number) browser.run(last)).longValue() == 299);
      logWave(recording, "arm/angle", 300, 500);
      Await.until(() -> ((Number) browser.run(last)).longValue() == 499);

      browser.open("about:blank");
      Await.until(
          () ->
              hub.client().status().clients().stream()
                  .noneMatch(client -> client.role().equals("viewer")));
      // A link into the catalog opens the same run, without the live stream.
      startWebViewer(site, EntryIds.link(hub.console(), StoreId.named("robot/one")));
      Await.until(() -> ((Number) browser.run(last)).longValue() == 499);

      browser.open(hub.console() + "#recordings?recording=robot/one&index=frame&from=100&to=250");
      browser.awaitText("#scalars", "151 values");
      try (Site files = new Site(browser.download("#download-rrd", "robot-one.rrd").getParent())) {
        startWebViewer(site, files.url("127.0.0.1") + "robot-one.rrd");
        Await.until(() -> ((Number) browser.run(last)).longValue() == 250);
      }
      browser.open("about:blank");
    }
  }

  private static void startWebViewer(Site site, String url) {
    browser.open(site.url("127.0.0.1"));
    browser.driver.manage().timeouts().scriptTimeout(Duration.ofMinutes(2));
    browser.run(
        """
          const {WebViewer} = await import('/index.js');
          window.viewer = new WebViewer();
          await viewer.start(args[0], document.body, {hide_welcome_screen: true, render_backend: 'webgl', width: '900px', height: '500px'});
          """,
        url);
  }
}

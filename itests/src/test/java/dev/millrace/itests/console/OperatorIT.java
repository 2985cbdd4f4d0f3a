package dev.millrace.itests.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.itests.Browser;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.RawWriter;
import dev.millrace.itests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** An operator's jobs in the console. */
class OperatorIT {
  private static final Path ALARM =
      Path.of("../store-subscribers/example-alarm/target/example-alarm.jar");
  private static Browser browser;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    browser = new Browser();
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  private static List<Message.AddChunk> photos(int count, int bytes) {
    return LongStream.range(0, count).mapToObj(frame -> Recordings.photo(frame, bytes)).toList();
  }

  @Test
  void theRowsAreThoseThatTheHubHasAndItSaysWhatItDeletes() throws Exception {
    try (HubProcess hub = new HubProcess(folder, "--memory-limit", "64MB")) {
      hub.send(photos(60, 1_000_000));
      hub.send(
          List.of(Recordings.in(StoreId.recording("a", "b"), Recordings.scalars("/a", 0, 1000))));
    }
    try (HubProcess hub =
        new HubProcess(
            folder,
            "--memory-limit",
            "64MB",
            "--disk-limit",
            "100MB",
            "--when-full",
            "drop-oldest",
            "--shell")) {
      browser.open(hub.console());
      browser.awaitText("#figures", "1,060");
      hub.client().drop("b", hub.token());
      Await.until(() -> browser.text("#figures strong").startsWith("60\n"));
      hub.send(photos(40, 1_000_001));
      browser.awaitText("#deleting", "deletes its oldest data for good");
      browser.awaitText("#leaving", "They stay on disk");
      Await.until(
          () ->
              browser
                  .text("#problems")
                  .matches(
                      "(?s).*\\d\\d:\\d\\d UTC [^\n]*deleted \\d+ rows of recording tests/one.*"));

      // Without its pipeline, a hub is as it is while it loads.
      hub.process.getOutputStream().write("stop dev.millrace.ingest\n".getBytes(UTF_8));
      hub.process.getOutputStream().flush();
      browser.awaitText("#lost", "loading its journal");
    }
  }

  @Test
  void blockedWritersShowWithTheCauseAndTheRemedy() throws Exception {
    try (HubProcess hub = new HubProcess(folder, "--disk-limit", "4MB", "--memory-limit", "64MB");
        RawWriter first = new RawWriter(hub.port);
        RawWriter second = new RawWriter(hub.port)) {
      hub.send(photos(1, 3_900_000));
      browser.open(hub.console());
      browser.awaitText(".verdict", "a higher --disk-limit");
      first.write(RawWriter.framed(List.of(Recordings.scalar("/a", 1))));
      second.write(RawWriter.framed(List.of(Recordings.scalar("/b", 1))));
      browser.awaitText("#chart-stalled .readout", "100%");
      hub.client().drop("one", hub.token());
      Await.until(() -> browser.text("#chart-stalled .readout").equals("0%"));
      assertThat(hub.get("api/live").body())
          .doesNotContainPattern("\"stalled\":(1\\.0*[1-9]|[2-9]\\.\\d+,)");
    }
  }

  @Test
  void everyClickCountsAndALostReplyIsNotCalledNoChange() throws Exception {
    try (HubProcess hub = new HubProcess(folder, "--trust", "none").asAdmin(null)) {
      hub.send(List.of(Recordings.scalars("/a", 0, 10)));
      browser.open(hub.console() + "#recordings?recording=tests/one");
      browser.awaitText("#locked", "needs a token");
      browser
          .find("#locked input")
          .sendKeys(HubProcess.newToken(folder, "analyst", "read"), Keys.ENTER);
      assertThat(browser.download("#download-csv", "tests-one.csv")).content().hasLineCount(11);
      browser.click("nav a[href='#plugins']");
      browser.awaitText("#locked", "role admin");
      browser.find("#locked input").sendKeys(hub.token(), Keys.ENTER);

      WebElement button = browser.find("button[name='subscriber text-log']");
      Await.until(button::isEnabled);
      for (String next : List.of("Start", "Stop", "Start")) {
        new Actions(browser.driver).clickAndHold(button).pause(1100).release().perform();
        Await.until(() -> button.getText().equals(next));
        assertThat(browser.driver.switchTo().activeElement()).isEqualTo(button);
      }
      browser.run("getSelection().selectAllChildren(document.querySelector('#strategies td'))");
      hub.client().setStrategy("single", hub.token());
      Await.until(() -> browser.text("#strategies").matches("(?s).*single\\s+active.*"));
      assertThat(browser.run("return getSelection().toString()"))
          .isEqualTo(browser.find("#strategies td").getText());

      browser.run(
          "const real = fetch; window.fetch = async (url, how) => { const reply = await real(url, how); if (how.method == 'POST') throw new TypeError('lost'); return reply }");
      button.click();
      browser.awaitText("#refusal", "may or may not have been made");
      Await.until(() -> button.getText().equals("Stop"));
    }
  }

  @Test
  void plugInsInTroubleShowWithTheReasonAndAFailedSubscriberRestarts() throws Exception {
    Path plugins = Files.createDirectory(folder.resolve("plugins"));
    try (HubProcess hub = new HubProcess(folder.resolve("data"), "--plugins", plugins)) {
      browser.open(hub.consoleLink());
      browser.click("nav a[href='#plugins']");
      Run.of(
              Path.of(System.getProperty("java.home"), "bin/jar"),
              "cfm",
              plugins.resolve("empty.jar"),
              Files.writeString(
                  folder.resolve("headers"),
                  "Bundle-ManifestVersion: 2\nBundle-SymbolicName: empty\n"))
          .ok();
      browser.awaitText("#files", "it has no components");
      Files.writeString(plugins.resolve("example-alarm.cfg"), "threshold = high\n");
      Files.copy(ALARM, plugins.resolve("alarm.jar"));
      Await.until(() -> browser.text("#files").matches("(?s).*alarm.jar\\s+failed[^\n]*high.*"));

      // A new instance meets the same bad value, which shows that there was one.
      Files.writeString(
          plugins.resolve("example-alarm.cfg"),
          "threshold = 1\nsubscriber.timeout.millis = soon\n");
      browser.awaitText("button[name='subscriber example-alarm']", "Restart");
      long failures = hub.log().split("and is cut off", -1).length;
      browser.click("button[name='subscriber example-alarm']");
      Await.until(() -> hub.log().split("and is cut off", -1).length > failures);
      browser.click("nav a[href='#ingestion']");
      browser.awaitText("#problems", "subscriber 'example-alarm'");
      assertThat(browser.text("#problems")).contains("empty.jar");
    }
  }
}

package dev.millrace.itests;

import dev.millrace.api.store.StoreId;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.sdk.Delivery;
import dev.millrace.sdk.Recording;
import dev.millrace.sdk.Scalars;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.openqa.selenium.By;

/** What the console costs, and how fast its page answers. Takes the folder of the workloads. */
public final class ConsoleBench {
  private static final int ENTITIES = 100_000;
  private static final int POINTS = 10_000_000;
  private static final int ROUNDS = 21;
  private static final int RUNS = 5000;

  private ConsoleBench() {}

  public static void main(String[] arguments) throws Exception {
    Path scratch = Files.createTempDirectory("millrace-bench");
    try (Browser browser = new Browser("--disable-gpu")) {
      Set<String> parts =
          arguments.length > 1
              ? Set.of(arguments[1].split(",", -1))
              : Set.of("entities", "disk", "cost");
      if (parts.contains("entities")) {
        try (HubProcess hub = new HubProcess(scratch.resolve("large"))) {
          fill(hub);
          respond(hub, browser);
        }
      }
      if (parts.contains("disk")) {
        onDisk(scratch.resolve("disk"), browser);
      }
      if (parts.contains("cost")) {
        cost(Encoded.of(Path.of(arguments[0], "scalars.rrd")), scratch, browser);
      }
    } finally {
      HubBench.delete(scratch.toFile());
    }
  }

  private static void fill(HubProcess hub) throws Exception {
    try (Recording recording =
        Recording.builder("large").recordingId("one").connect(hub.url).open()) {
      for (int frame = 0; frame < POINTS; frame++) {
        recording.setSequence("frame", frame);
        recording.log("long/series", Scalars.of(Math.sin(frame / 1e5)));
        if (frame % (POINTS / ENTITIES) == 0) {
          recording.log("many/e" + frame / (POINTS / ENTITIES), Scalars.of((double) frame));
        }
        if (frame % 100_000 == 0) {
          recording.flush(Duration.ofMinutes(1));
        }
      }
      HubBench.require(recording.flush(Duration.ofMinutes(2)) == Delivery.DURABLE, hub.log());
    }
    HubBench.require(
        hub.client().status().ingest().rows() >= POINTS + ENTITIES, "rows are missing");
  }

  /** Each time runs from the user's act until the answer is on the page. */
  private static void respond(HubProcess hub, Browser browser) throws Exception {
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (int round = 0; round < 5; round++) {
      browser.open("about:blank");
      time(
          times,
          "open the page",
          () -> {
            browser.driver.get(hub.console() + "#recordings?recording=large/one");
            browser.awaitText("#scalars", "10,000,000 values");
          });
      time(
          times,
          "unfold 100,000 children",
          () -> {
            browser.click("#tree button[name='fold /many']");
            browser.awaitText("#tree", "e99");
          });
      time(
          times,
          "search",
          () -> {
            browser.driver.findElement(By.id("search")).sendKeys("e98765");
            browser.awaitText("#tree", "/many/e98765");
          });
      time(
          times,
          "zoom to a third of the series",
          () -> {
            browser.driver.get(
                hub.console()
                    + "#recordings?recording=large/one&entity=/long/series&index=frame&from=1000001&to=4000000");
            browser.awaitText(".readout", "3,000,000 rows");
          });
      time(
          times,
          "open the tree's table",
          () -> {
            browser.driver.get(hub.console() + "#tables?name=entity-tree");
            browser.awaitText("#pager", "Rows 1 to");
          });
    }
    report(times);
  }

  private static void report(Map<String, List<Double>> times) {
    times.forEach(
        (what, all) ->
            System.out.printf(
                "%s: median %.2f s, slowest %.2f s%n", what, median(all), Collections.max(all)));
  }

  /** Each round has a hub that was just started, with the series on disk alone. */
  private static void onDisk(Path directory, Browser browser) throws Exception {
    try (HubProcess hub = new HubProcess(directory, "--no-console")) {
      try (Recording recording =
          Recording.builder("disk").recordingId("long").connect(hub.url).open()) {
        for (int frame = 0; frame < POINTS; frame++) {
          recording.setSequence("frame", frame);
          recording.log("series", Scalars.of(Math.sin(frame / 1e5)));
          if (frame % 100_000 == 0) {
            recording.flush(Duration.ofMinutes(1));
          }
        }
      }
      hub.send(
          IntStream.range(1, RUNS)
              .mapToObj(
                  run ->
                      Recordings.in(
                          StoreId.recording("fleet", "run-" + run),
                          Recordings.scalars("/speed", 0, 1000)))
              .toList());
      hub.client().backup().close();
    }
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (int round = 0; round < 5; round++) {
      try (HubProcess hub = new HubProcess(directory, "--memory-limit", "1GB")) {
        browser.open(hub.console() + "#tables?name=text-log");
        browser.awaitText("#pager", "rows");
        hub.awaitQuiet();
        for (String turn : List.of("first", "again")) {
          browser.open("about:blank");
          time(
              times,
              "list 5,000 runs, " + turn,
              () -> show(browser, hub.console() + "#recordings", "#pager", "of 5,000"));
          String run = hub.console() + "#recordings?recording=disk/long";
          time(
              times,
              "open a run on disk, " + turn,
              () -> show(browser, run, "#scalars", "10,000,000 values"));
          time(
              times,
              "zoom to nine tenths, " + turn,
              () ->
                  show(
                      browser,
                      run + "&index=frame&from=500001&to=9500000",
                      "#scalars",
                      "9,000,000 values"));
          time(
              times,
              "zoom to a hundredth, " + turn,
              () ->
                  show(
                      browser,
                      run + "&index=frame&from=500001&to=600000",
                      "#scalars",
                      "100,000 values"));
        }
        HubBench.require(
            hub.client().stores(RecordingChoice.named("long")).get(0).memoryRows() < POINTS / 100,
            "the series is in memory");
      }
    }
    report(times);
  }

  private static void show(Browser browser, String url, String selector, String text)
      throws Exception {
    browser.driver.get(url);
    browser.awaitText(selector, text);
  }

  private interface Act {
    void run() throws Exception;
  }

  private static void time(Map<String, List<Double>> times, String what, Act act) throws Exception {
    long start = System.nanoTime();
    act.run();
    times
        .computeIfAbsent(what, unused -> new ArrayList<>())
        .add(HubBench.seconds(start, System.nanoTime()));
  }

  /** The browser shares the machine with the hub, and its own work counts. */
  private static void cost(Encoded scalars, Path scratch, Browser browser) throws Exception {
    Map<String, List<Double>> rates = new TreeMap<>();
    Map<String, List<Double>> costs = new TreeMap<>();
    try (HubProcess hub = new HubProcess(scratch.resolve("with"))) {
      List<String> cases = new ArrayList<>(List.of("closed", "ingestion", "recordings", "a run"));
      List<String> names = new ArrayList<>();
      for (int i = 0; i < cases.size(); i++) {
        scalars.rename(i);
        scalars.sendTo(hub.port);
        names.add(hub.client().drop(hub.client().stores().get(0).id().toString(), hub.token()));
      }
      for (int round = -2; round < ROUNDS; round++) {
        Collections.shuffle(cases, new Random(round));
        for (int i = 0; i < cases.size(); i++) {
          String name = cases.get(i);
          boolean open = !name.equals("closed");

          scalars.rename(i);
          String address = name.equals("a run") ? "recordings?recording=" + names.get(i) : name;
          browser.open(open ? hub.console() + "#" + address : "about:blank");
          Thread.sleep(1000);
          double before = hub.cpuSeconds();
          double rate = scalars.sendTo(hub.port);
          double cost = hub.cpuSeconds() - before;
          for (StoreStatus store : hub.client().stores()) {
            hub.client().drop(store.applicationId() + "/" + store.recordingId(), hub.token());
          }
          if (round >= 0) {
            rates.computeIfAbsent(name, unused -> new ArrayList<>()).add(rate);
            costs.computeIfAbsent(name, unused -> new ArrayList<>()).add(cost);
          }
        }
      }
    }
    rates.forEach(
        (name, all) ->
            System.out.printf(
                "%s: %,.0f messages a second; against closed, rate %.3f and the hub's processor time %.3f%n",
                name, median(all), againstClosed(rates, name), againstClosed(costs, name)));
  }

  /** The median of the ratios within a round. */
  private static double againstClosed(Map<String, List<Double>> figures, String name) {
    return median(
        IntStream.range(0, ROUNDS)
            .mapToObj(i -> figures.get(name).get(i) / figures.get("closed").get(i))
            .toList());
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}

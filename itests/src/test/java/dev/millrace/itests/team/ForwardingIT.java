package dev.millrace.itests.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.BadNetwork;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real hubs that forward through a bad network. */
class ForwardingIT {
  @TempDir Path folder;

  private HubProcess hub(String name, List<Object> command, Object... options) throws Exception {
    return new HubProcess(
        command,
        folder.resolve(name),
        Stream.concat(Stream.of("--no-console", "--memory-limit", "64MB"), Stream.of(options))
            .toArray());
  }

  private HubProcess hub(String name, Object... options) throws Exception {
    return hub(name, List.of(Run.MILLRACE), options);
  }

  private static List<Message> images(StoreId store, long from, long to) {
    return LongStream.range(from, to)
        .<Message>mapToObj(frame -> Recordings.in(store, Recordings.photo(frame, 50_000)))
        .toList();
  }

  private static long rowsOf(HubProcess hub, StoreId store) throws InterruptedException {
    return hub.client().stores().stream()
        .filter(status -> status.id().equals(store))
        .mapToLong(StoreStatus::rows)
        .sum();
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void eachRowArrivesOnceThroughCutsAStallAndKillsOfEitherHub() throws Exception {
    Path certificate = folder.resolve("cert.pem");
    HubProcess.newCertificate(certificate, folder.resolve("key.pem"));
    Object[] secured = {
      "--trust", "none", "--tls-cert", certificate, "--tls-key", folder.resolve("key.pem")
    };
    List<Object> withToken =
        HubProcess.withToken(HubProcess.newToken(folder.resolve("central"), "robot", "write"));
    HubProcess central = hub("central", secured);
    HubProcess robot = null;
    try (BadNetwork network = new BadNetwork(central.port)) {
      Object[] forwarding = {
        "--forward-to", network.url(true), "--tls-ca", certificate, "--segment-size", "300kB"
      };
      robot = hub("robot", withToken, forwarding);
      network.delayMillis = 10;
      Random random = new Random(1);
      int rounds = 7;
      for (int round = 0; round < rounds; round++) {
        robot.send(
            Stream.concat(
                    images(Recordings.STORE, 40L * round, 40L * round + 40).stream(),
                    Stream.of(Recordings.scalars("/speed", 1000L * round, 1000L * round + 1000)))
                .toList());
        Thread.sleep(random.nextInt(400));
        network.set(
            round == rounds - 1
                ? BadNetwork.State.STALLED
                : round % 3 == 0 ? BadNetwork.State.CUT : BadNetwork.State.UP);
        if (round % 3 == 1) {
          robot.kill();
          robot.close();
          robot = hub("robot", withToken, forwarding);
        } else if (round % 3 == 2) {
          central.kill();
          central.close();
          central = hub("central", secured);
          network.target = central.port;
        }
      }
      robot.keep("sites", StateTable.builder().integers("n").row(7).build());
      Thread.sleep(500);
      network.set(BadNetwork.State.UP);
      robot.awaitForwarded();
      HubProcess target = central.asAdmin(certificate);
      Await.until(() -> target.client().tableNames().contains("sites"));
      assertThat(Recordings.cells(central.export()))
          .hasSize(rounds * 1040)
          .isEqualTo(Recordings.cells(robot.export()));
      assertThat(central.client().stores().get(0).diskRows()).isEqualTo(rounds * 1040L);
      assertThat(robot.log()).doesNotContain("eyJ", "\tat ");
    } finally {
      central.close();
      if (robot != null) {
        robot.close();
      }
    }
  }

  @Test
  void liveDataOvertakesABacklogWhichRetentionAndRestartsLeaveAlone() throws Exception {
    StoreId old = StoreId.recording("fleet", "old");
    StoreId live = StoreId.recording("fleet", "live");
    try (HubProcess central = hub("central");
        BadNetwork network = new BadNetwork(central.port)) {
      network.set(BadNetwork.State.CUT);
      try (HubProcess robot =
          hub(
              "robot",
              "--forward-to",
              network.url(false),
              "--forward-rate",
              "100kB/s",
              "--retain",
              "1s")) {
        robot.send(images(old, 0, 400));
        Await.until(() -> robot.client().status().forwarding().backlogSeconds() >= 3);
        assertThat(Run.millrace("stats", robot.url).ok())
            .containsPattern("the backlog is 20\\.\\d MB and \\d+ s; ");
        assertThat(rowsOf(robot, old)).isEqualTo(400);
        network.set(BadNetwork.State.UP);
        Await.until(() -> rowsOf(central, old) > 10);
        robot.send(List.of(Recordings.in(live, Recordings.scalar("/speed", 1))));
        Await.until(() -> rowsOf(central, live) == 1);
        assertThat(rowsOf(central, old)).isLessThan(200);
      }
      long before = network.sent.get();
      try (HubProcess robot = hub("robot", "--forward-to", network.url(false), "--retain", "1s")) {
        Await.until(
            () -> robot.log().contains("retention deleted the recording fleet/old, with 400 rows"));
        assertThat(rowsOf(central, old)).isEqualTo(400);
        assertThat(network.sent.get() - before)
            .as("it goes on from where it was")
            .isLessThan(395 * 50_000);
      }
    }
  }

  @Test
  void hubsThatForwardToEachOtherAgreeAndThenFallSilent() throws Exception {
    StoreId blueprint = new StoreId(StoreId.Kind.BLUEPRINT, "tests", "layout");
    try (BadNetwork toA = new BadNetwork(0);
        BadNetwork toB = new BadNetwork(0)) {
      toA.set(BadNetwork.State.CUT);
      toB.set(BadNetwork.State.CUT);
      try (HubProcess a = hub("a", "--forward-to", toB.url(false), "--ingest-time");
          HubProcess b = hub("b", "--forward-to", toA.url(false))) {
        toA.target = a.port;
        toB.target = b.port;
        a.send(
            List.of(
                Message.SetStoreInfo.of(Recordings.STORE),
                Recordings.scalars("/a", 0, 100),
                Recordings.in(blueprint, Recordings.scalar("/view", 0)),
                new Message.ActivateBlueprint(blueprint, true, true)));
        b.send(
            List.of(Message.SetStoreInfo.of(Recordings.STORE), Recordings.scalars("/b", 0, 100)));
        a.keep("sites", StateTable.builder().integers("n").row(1).build());
        b.keep("sites", StateTable.builder().integers("n").row(2).build());
        toA.set(BadNetwork.State.UP);
        toB.set(BadNetwork.State.UP);
        Await.until(() -> rowsOf(a, Recordings.STORE) == 200 && rowsOf(b, Recordings.STORE) == 200);
        Await.until(
            () -> {
              long before = toA.sent.get() + toB.sent.get();
              Thread.sleep(2500);
              return toA.sent.get() + toB.sent.get() == before;
            });
        for (HubProcess hub : List.of(a, b)) {
          assertThat(Run.millrace("query", hub.url, "--table", "sites", "--format", "csv").ok())
              .isEqualTo("n\n2\n");
        }
      }
    }
  }

  @Test
  void aMessageThatTheOtherHubRefusesStaysInTheBacklogAndHoldsNothingUp() throws Exception {
    try (HubProcess central = hub("central");
        HubProcess robot =
            new HubProcess(
                folder.resolve("robot"),
                "--no-console",
                "--memory-limit",
                "256MB",
                "--forward-to",
                central.url)) {
      robot.send(
          Stream.of(
                  images(Recordings.STORE, 0, 20),
                  List.of(Recordings.photo(20, 9_000_000)),
                  images(Recordings.STORE, 21, 41))
              .<Message>flatMap(List::stream)
              .toList());
      Await.until(
          () ->
              rowsOf(central, Recordings.STORE) == 40
                  && String.valueOf(robot.client().status().forwarding().problem())
                      .contains("refuses a message"));
      Await.until(() -> robot.client().status().forwarding().backlogBytes() < 9_100_000);
      assertThat(robot.client().status().forwarding().backlogBytes()).isGreaterThan(9_000_000);
    }
  }

  @Test
  void theDiskLimitDeletesWhatWasForwardedFirst() throws Exception {
    StoreId waiting = StoreId.recording("fleet", "waiting");
    try (HubProcess central = hub("central");
        HubProcess robot =
            new HubProcess(
                folder.resolve("robot"),
                "--no-console",
                "--memory-limit",
                "256MB",
                "--forward-to",
                central.url,
                "--disk-limit",
                "40MB",
                "--when-full",
                "drop-oldest")) {
      robot.send(List.of(Recordings.in(waiting, Recordings.photo(0, 9_000_000))));
      for (int part = 0; part < 8; part++) {
        long end = 100L * part + 100;
        robot.send(images(Recordings.STORE, end - 100, end));
        Await.until(() -> rowsOf(central, Recordings.STORE) == end);
      }
      Await.until(() -> robot.log().contains("rows of recording tests/one"));
      assertThat(robot.log())
          .doesNotContain("recording fleet/waiting", "not all of it had been forwarded");
    }
  }

  @Test
  void aHubThatWasReplacedGetsEverythingAgain() throws Exception {
    try (BadNetwork network = new BadNetwork(0)) {
      network.set(BadNetwork.State.CUT);
      try (HubProcess robot =
          hub("robot", "--forward-to", network.url(false), "--segment-size", "300kB")) {
        for (int part = 1; part <= 2; part++) {
          try (HubProcess central = hub("central-" + part)) {
            network.target = central.port;
            network.set(BadNetwork.State.UP);
            robot.send(images(Recordings.STORE, 20L * part - 20, 20L * part));
            long rows = 20L * part;
            Await.until(() -> rowsOf(central, Recordings.STORE) == rows);
            robot.awaitForwarded();
          }
        }
      }
    }
  }
}

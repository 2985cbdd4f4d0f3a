package dev.millrace.itests;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.fixtures.Await;
import dev.millrace.hub.client.GrpcHubClient;
import dev.millrace.internal.hub.HubClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * What tokens cost the hub's intake, and how fast a backlog is forwarded. The arguments are the
 * folder of the workloads, and perhaps the only one to forward.
 */
public final class TeamBench {
  private static final int ROUNDS = 3;

  private TeamBench() {}

  public static void main(String[] arguments) throws Exception {
    Path scratch = Files.createTempDirectory("millrace-bench");
    try {
      tokens(scratch.resolve("tokens"));
      for (String name :
          arguments.length > 1 ? List.of(arguments[1]) : List.of("scalars", "camera")) {
        backlog(Path.of(arguments[0], name + ".rrd"), scratch.resolve(name));
      }
    } finally {
      HubBench.delete(scratch.toFile());
    }
  }

  /**
   * A token is checked once for a call, so its cost is the difference between calls that carry
   * nothing. They take turns, one by one.
   */
  private static void tokens(Path directory) throws Exception {
    String token = HubProcess.newToken(directory, "bench", "write");
    try (HubProcess hub = new HubProcess(directory, "--no-console");
        HubClient signed = new GrpcHubClient(hub.url, null, token)) {
      double[][] micros = new double[2][10_000];
      for (int call = -10_000; call < 10_000; call++) {
        for (int who = 0; who < 2; who++) {
          long start = System.nanoTime();
          (who == 0 ? hub.client() : signed).send(unused -> null, DamagePolicy.STOP);
          micros[who][Math.max(0, call)] = 1e6 * HubBench.seconds(start, System.nanoTime());
        }
      }
      Stream.of(micros).forEach(Arrays::sort);
      System.out.printf(
          "an empty call takes %.0f µs without a token, and %.0f µs with one%n",
          micros[0][5000], micros[1][5000]);
    }
  }

  /**
   * Both times run from the first byte that the network carries until the receiving hub has
   * confirmed the last.
   */
  private static void backlog(Path file, Path scratch) throws Exception {
    List<Double> sends = new ArrayList<>();
    List<Double> forwards = new ArrayList<>();
    long peak = 0;
    for (int round = 0; round < ROUNDS; round++) {
      try (HubProcess target = new HubProcess(scratch.resolve("sent"), "--no-console");
          BadNetwork network = new BadNetwork(target.port)) {
        CompletableFuture<Run> send =
            CompletableFuture.supplyAsync(
                () -> Run.millrace("send", file, "--to", network.url(false)));
        Await.until(() -> network.sent.get() > 0);
        long start = System.nanoTime();
        send.get().ok();
        sends.add(HubBench.seconds(start, System.nanoTime()));
      }
      try (HubProcess target = new HubProcess(scratch.resolve("central"), "--no-console");
          BadNetwork network = new BadNetwork(target.port)) {
        network.set(BadNetwork.State.CUT);
        try (HubProcess robot =
            new HubProcess(
                scratch.resolve("robot"),
                "--no-console",
                "--memory-limit",
                "64MB",
                "--forward-to",
                network.url(false))) {
          Run.millrace("send", file, "--to", robot.url).ok();
          robot.awaitQuiet();
          network.set(BadNetwork.State.UP);
          Await.until(() -> network.sent.get() > 0);
          long start = System.nanoTime();
          while (robot.client().status().forwarding().backlogBytes() > 0) {
            Thread.sleep(50);
          }
          forwards.add(HubBench.seconds(start, System.nanoTime()));
          peak = Math.max(peak, robot.peakBytes());
          HubBench.require(
              target.client().stores().get(0).rows() == robot.client().stores().get(0).rows(),
              "rows are missing");
        }
      }
      HubBench.delete(scratch.toFile());
    }
    Collections.sort(sends);
    Collections.sort(forwards);
    System.out.printf(
        "%s: send %.2f s, backlog %.2f s; the robot's hub peaks at %d MB%n",
        file.getFileName(), sends.get(ROUNDS / 2), forwards.get(ROUNDS / 2), peak / 1_000_000);
  }
}

package dev.millrace.itests;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.fixtures.Await;
import dev.millrace.internal.hub.HubStatus;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The hub's benchmarks, which {@code itests/hub-bench} runs and docs/performance.md describes. */
public final class HubBench {
  private static final int ROUNDS = 7;

  private final Path workloads;
  private final Path rerun;
  private final Path scratch = Files.createTempDirectory("millrace-bench");

  private HubBench(Path workloads, Path rerun) throws IOException {
    this.workloads = workloads;
    this.rerun = rerun;
  }

  /** Takes the folder of the workloads, Rerun's prefix, and the benchmarks to run. */
  public static void main(String[] arguments) throws Exception {
    HubBench bench = new HubBench(Path.of(arguments[0]), Path.of(arguments[1], "bin/rerun"));
    for (String name : List.of(arguments).subList(2, arguments.length)) {
      try {
        switch (name) {
          case "intake" -> bench.intake();
          case "latency" -> bench.latency();
          case "drain" -> bench.drain();
          case "steps" -> StepBench.run(bench.workloads);
          case "viewer" -> bench.drainByRerun();
          case "mixed", "meshes" ->
              new MemoryBench(bench.scratch.resolve("data")).run(name.equals("meshes"));
          default -> throw new IllegalArgumentException("no benchmark is called " + name);
        }
      } finally {
        delete(bench.scratch.toFile());
      }
    }
  }

  private Encoded encode(String workload) throws IOException {
    return Encoded.of(workloads.resolve(workload + ".rrd"));
  }

  private void intake() throws Exception {
    Encoded scalars = encode("scalars");
    double[] ours = new double[ROUNDS];
    double[] theirs = new double[ROUNDS];
    try (HubProcess hub = new HubProcess(scratch.resolve("data"));
        RerunServer server = new RerunServer()) {
      for (int round = 0; round < ROUNDS; round++) {
        scalars.rename(round);
        ours[round] = scalars.sendTo(hub.port);
        hub.awaitQuiet();
        theirs[round] = scalars.sendTo(server.port);
      }
      IngestStats stats = hub.client().status().ingest();
      require(
          stats.messages() == (long) ROUNDS * scalars.ends.size() && stats.droppedCells() == 0,
          "the hub has " + stats);
    }
    System.out.printf(
        "intake, messages a second: hub %s; Rerun %s%n",
        describe(ours, "%,.0f"), describe(theirs, "%,.0f"));
  }

  /**
   * Twenty seconds at 10,000 a second, each message written by itself. The hub measures the last
   * ten.
   */
  private void latency() throws Exception {
    Encoded scalars = encode("scalars");
    try (HubProcess hub = new HubProcess(scratch.resolve("data"));
        RawWriter writer = new RawWriter(hub.port)) {
      hub.client().status();
      long start = System.nanoTime();
      for (int i = 0; i < scalars.ends.size(); i++) {
        LockSupport.parkNanos(start + i * 100_000L - System.nanoTime());
        writer.write(scalars.bytes, i == 0 ? 0 : scalars.ends.get(i - 1), scalars.ends.get(i));
      }
      double rate = scalars.ends.size() / seconds(start, System.nanoTime());
      HubStatus status = hub.client().status();
      System.out.printf(
          "latency at %,.0f a second: median %.2f ms, 99th percentile %.2f ms%n",
          rate, (double) status.latencyP50Nanos() / 1e6, (double) status.latencyP99Nanos() / 1e6);
    }
  }

  private void drain() throws Exception {
    Encoded traffic = encode("air-traffic");
    double[] oursDecoded = new double[ROUNDS];
    double[] theirsDecoded = new double[ROUNDS];
    double[] ours = new double[ROUNDS];
    double[] theirs = new double[ROUNDS];
    try (HubProcess hub = new HubProcess(scratch.resolve("data"));
        RerunServer server = new RerunServer()) {
      traffic.sendTo(hub.port);
      traffic.sendTo(server.port);
      Thread.sleep(10_000);
      for (int round = 0; round < ROUNDS; round++) {
        ours[round] = drain(hub.port, 1, false);
        theirs[round] = drain(server.port, traffic.ends.size(), false);
        oursDecoded[round] = drain(hub.port, 1, true);
        theirsDecoded[round] = drain(server.port, traffic.ends.size(), true);
      }
      try (Viewer viewer = new Viewer(hub.port).readOn()) {
        long rows = hub.client().status().ingest().rows();
        Await.until(() -> viewer.rows() == rows);
      }
    }
    System.out.printf(
        "drain, decoding, seconds: hub %s; Rerun %s%n",
        describe(oursDecoded, "%.2f"), describe(theirsDecoded, "%.2f"));
    System.out.printf(
        "drain, discarding, seconds: hub %s; Rerun %s%n",
        describe(ours, "%.2f"), describe(theirs, "%.2f"));
  }

  /** The late client is Rerun's own, which saves what it gets. Three rounds. */
  private void drainByRerun() throws Exception {
    Encoded traffic = encode("air-traffic");
    try (HubProcess hub = new HubProcess(scratch.resolve("data"));
        RerunServer server = new RerunServer()) {
      traffic.sendTo(hub.port);
      traffic.sendTo(server.port);
      Thread.sleep(10_000);
      for (int round = 0; round < 3; round++) {
        System.out.printf(
            "drain by Rerun's client, seconds: hub %.2f; Rerun %.2f%n",
            save(hub.port), save(server.port));
      }
    }
  }

  private double save(int port) throws Exception {
    File file = scratch.resolve("saved.rrd").toFile();
    long start = System.nanoTime();
    long grown = start;
    Process client =
        new ProcessBuilder(
                rerun.toString(),
                "--bind",
                "127.0.0.1",
                "--save",
                file.toString(),
                "rerun+http://127.0.0.1:" + port + "/proxy")
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      for (long size = 0;
          size < 1_000_000 || seconds(grown, System.nanoTime()) < 2;
          Thread.sleep(10)) {
        require(
            client.isAlive() && seconds(start, System.nanoTime()) < 120,
            "Rerun's client does not save");
        grown = file.length() > size ? System.nanoTime() : grown;
        size = file.length();
      }
      return seconds(start, grown);
    } finally {
      client.descendants().forEach(ProcessHandle::destroyForcibly);
      client.destroyForcibly().waitFor();
      delete(file);
    }
  }

  /** The time up to the last message, which a second of silence shows to be the last. */
  private static double drain(int port, long leastMessages, boolean decoding) throws Exception {
    long start = System.nanoTime();
    try (Viewer viewer = new Viewer(port, decoding ? message -> {} : null).readOn()) {
      Await.until(
          () ->
              viewer.count.get() >= leastMessages
                  && seconds(viewer.lastNanos, System.nanoTime()) > 1);
      return seconds(start, viewer.lastNanos);
    }
  }

  static void delete(File file) {
    Stream.of(Objects.requireNonNullElse(file.listFiles(), new File[0])).forEach(HubBench::delete);
    file.delete();
  }

  static double seconds(long fromNanos, long toNanos) {
    return (double) (toNanos - fromNanos) / 1e9;
  }

  private static String describe(double[] rounds, String format) {
    double[] sorted = DoubleStream.of(rounds).sorted().toArray();
    return "median # (first #, from # to #)"
        .replace("#", format)
        .formatted(sorted[ROUNDS / 2], rounds[0], sorted[0], sorted[ROUNDS - 1]);
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalStateException(otherwise);
    }
  }

  private final class RerunServer implements AutoCloseable {
    final int port;
    private final Process process;

    RerunServer() throws Exception {
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        port = free.getLocalPort();
      }
      process =
          new ProcessBuilder(
                  rerun.toString(),
                  "--serve-grpc",
                  "--bind",
                  "127.0.0.1",
                  "--port",
                  Integer.toString(port))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      Await.until(
          () -> {
            try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
              return probe.isConnected();
            } catch (IOException notYet) {
              return false;
            }
          });
    }

    @Override
    public void close() {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}

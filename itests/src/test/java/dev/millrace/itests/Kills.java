package dev.millrace.itests;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.read.Shelf;
import dev.millrace.journal.Journaled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Kills processes at random moments: a robot's hub that ingests, compacts, forwards and expires,
 * the hub that it forwards to, a backup of that one, and a hub that migrates a directory of format
 * 1. It fails if a row that was acknowledged is lost or doubled, or a dropped one returns. The
 * argument is the number of kills.
 */
public final class Kills implements AutoCloseable {
  private static final int ROWS = 40;

  private final Path scratch;
  private final Random random = new Random(1);
  private final BadNetwork network = new BadNetwork(0);
  private final Map<StoreId, Set<Long>> acknowledged = new ConcurrentHashMap<>();
  private final Set<StoreId> dropped = new HashSet<>();
  private final Map<String, Integer> kills = new TreeMap<>();
  private final AtomicLong frames = new AtomicLong();
  private HubProcess central;
  private volatile HubProcess robot;
  private volatile StoreId current = StoreId.recording("fleet", "run-0");
  private volatile boolean writing = true;

  private Kills(Path scratch) throws Exception {
    this.scratch = scratch;
    startCentral();
    startRobot();
  }

  public static void main(String[] arguments) throws Exception {
    Path scratch = Files.createTempDirectory("millrace-kills");
    try (Kills kills = new Kills(scratch)) {
      kills.run(Integer.parseInt(arguments[0]));
    }
    HubBench.delete(scratch.toFile());
  }

  private void startCentral() throws Exception {
    central =
        new HubProcess(
            scratch.resolve("central"),
            "--no-console",
            "--memory-limit",
            "64MB",
            "--segment-size",
            "50kB");
    network.target = central.port;
  }

  private void startRobot() throws Exception {
    robot =
        new HubProcess(
            scratch.resolve("robot"),
            "--no-console",
            "--memory-limit",
            "64MB",
            "--segment-size",
            "30kB",
            "--retain",
            "2s",
            "--forward-to",
            network.url(false));
  }

  private void run(int count) throws Exception {
    List<String> unmigrated = cellsOf(Path.of("journal/format-1"));
    FutureTask<Void> writer = new FutureTask<>(this::write, null);
    Thread thread = new Thread(writer);
    thread.setDaemon(true);
    thread.start();
    for (int kill = 0; kill < count; kill++) {
      current = StoreId.recording("fleet", "run-" + kill / 3);
      String victim =
          List.of("robot", "robot", "robot", "central", "central", "backup", "migration")
              .get(random.nextInt(7));
      Thread.sleep(random.nextInt(900));
      switch (victim) {
        case "robot" -> {
          robot.kill();
          robot.close();
          startRobot();
        }
        case "central" -> {
          dropOne();
          Thread.sleep(random.nextInt(100));
          central.kill();
          central.close();
          startCentral();
          HubBench.require(
              central.client().stores().stream().noneMatch(store -> dropped.contains(store.id())),
              "a dropped recording has returned");
        }
        case "backup" -> killBackup();
        default -> killMigration(unmigrated);
      }
      kills.merge(victim, 1, Integer::sum);
    }
    writing = false;
    writer.get();
    robot.awaitForwarded();
    Run.millrace("backup", central.url, scratch.resolve("backup")).ok();
    long rows = check(central.export());
    try (HubProcess restored = new HubProcess(scratch.resolve("backup"), "--no-console")) {
      HubBench.require(check(restored.export()) == rows, "the backup differs from its hub");
    }
    System.out.printf(
        "%d kills %s: %,d acknowledged rows are there once, and %d dropped recordings stayed away%n",
        count, kills, rows, dropped.size());
  }

  private void write() {
    while (writing) {
      StoreId store = current;
      long from = frames.getAndAdd(ROWS);
      try (RawWriter writer = new RawWriter(robot.port)) {
        writer.write(
            RawWriter.framed(
                LongStream.range(from, from + ROWS)
                    .mapToObj(
                        frame -> Recordings.in(store, Recordings.scalar("/s" + frame % 4, frame)))
                    .toList()));
        if (writer.finish()) {
          acknowledged
              .computeIfAbsent(store, unused -> new HashSet<>())
              .addAll(Recordings.range(from, from + ROWS));
        }
      } catch (Exception killed) {
        // These rows may or may not have been stored.
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  /** Only a recording that has expired on the robot, which could otherwise still send it. */
  private void dropOne() throws Exception {
    Set<StoreId> onRobot =
        robot.client().stores().stream().map(StoreStatus::id).collect(Collectors.toSet());
    for (StoreStatus store : central.client().stores()) {
      if (!onRobot.contains(store.id()) && !store.id().equals(current) && random.nextInt(20) == 0) {
        central.client().drop(store.id().toString(), central.token());
        dropped.add(store.id());
        return;
      }
    }
  }

  /** Starts a command, and kills it soon after a condition has come true. */
  private void killSoonAfter(Callable<Boolean> begun, int withinMillis, Object... arguments)
      throws Exception {
    Process process =
        new ProcessBuilder(
                Stream.concat(Stream.of(Run.MILLRACE), Stream.of(arguments))
                    .map(Object::toString)
                    .toList())
            .redirectErrorStream(true)
            .redirectOutput(scratch.resolve("output").toFile())
            .start();
    try {
      Await.until(() -> !process.isAlive() || begun.call());
      HubBench.require(
          process.isAlive() || process.exitValue() == 0,
          Files.readString(scratch.resolve("output")));
      Thread.sleep(random.nextInt(withinMillis));
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  private void killBackup() throws Exception {
    Path backup = scratch.resolve("backup");
    long before = backup.resolve("incoming").toFile().lastModified();
    killSoonAfter(
        () -> backup.resolve("incoming").toFile().lastModified() > before,
        80,
        "backup",
        central.url,
        backup);
    Run.millrace("verify", backup).ok();
  }

  private void killMigration(List<String> expected) throws Exception {
    Path copy = scratch.resolve("migrated");
    HubBench.delete(copy.toFile());
    Run.of("cp", "-r", "journal/format-1", copy).ok();
    killSoonAfter(
        () -> Files.exists(copy.resolve("spare")),
        900,
        "serve",
        "--data-dir",
        copy,
        "--port",
        0,
        "--no-console",
        "--memory-limit",
        "64MB");
    HubBench.require(cellsOf(copy).equals(expected), "a migration has changed the rows");
  }

  private static List<String> cellsOf(Path directory) {
    try (Shelf shelf = Journaled.shelf(directory)) {
      return shelf.ids().stream()
          .flatMap(id -> Recordings.cells(Journaled.recordingsOf(shelf).open(id)).stream())
          .sorted()
          .toList();
    }
  }

  /** Returns the number of acknowledged rows that are there. */
  private long check(List<Message.AddChunk> all) {
    Map<StoreId, List<Message.AddChunk>> byStore =
        all.stream().collect(Collectors.groupingBy(Message::store));
    long rows = 0;
    for (Map.Entry<StoreId, Set<Long>> run : acknowledged.entrySet()) {
      List<Long> found =
          Recordings.frames(
              byStore.getOrDefault(run.getKey(), List.of()).stream().map(Message.AddChunk::chunk));
      Set<Long> distinct = new HashSet<>(found);
      HubBench.require(distinct.size() == found.size(), run.getKey() + " has a row twice");
      HubBench.require(
          dropped.contains(run.getKey()) ? found.isEmpty() : distinct.containsAll(run.getValue()),
          run.getKey() + " has lost rows, or has returned; the data is in " + scratch);
      rows += dropped.contains(run.getKey()) ? 0 : run.getValue().size();
    }
    return rows;
  }

  @Override
  public void close() throws IOException {
    writing = false;
    robot.close();
    central.close();
    network.close();
  }
}

package dev.millrace.itests;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.read.Shelf;
import dev.millrace.journal.Journaled;
import dev.millrace.journal.directory.Folder;
import dev.millrace.journal.directory.Manifest;
import dev.millrace.journal.directory.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Kills processes at random moments: a robot's hub that ingests, compacts, forwards and expires,
 * the central hub that it forwards to, a backup of that hub, and a hub that migrates a directory of
 * format 1. It fails if a row that was acknowledged is lost or doubled, or a deleted one returns.
 *
 * <p>The first argument is the number of kills. With {@code power-cuts} or {@code full-disk} after
 * it, each process has a {@link Volume}, which loses power at each kill, or is full before it and
 * during the restart. With {@code migration}, only the migrating hub is killed.
 */
public final class Kills implements AutoCloseable {
  private static final int ROWS = 40;
  private static final Path FORMAT_1 = Path.of("journal/format-1");
  private static final Pattern EXPIRED =
      Pattern.compile("retention deleted the recording fleet/run-(\\d+)");

  /** Nothing here lives long enough for the optimising compiler to pay. */
  private static final List<Object> MILLRACE =
      List.of("env", "MILLRACE_JAVA_OPTS=-XX:TieredStopAtLevel=1", Run.MILLRACE);

  private enum Victim {
    ROBOT,
    CENTRAL,
    BACKUP,
    MIGRATION
  }

  private final Path scratch;
  private final boolean cutsPower;
  private final boolean fillsDisk;
  private final boolean onlyMigration;
  private final Map<Victim, Volume> volumes = new EnumMap<>(Victim.class);
  private final Random random = new Random(1);
  private final BadNetwork network = new BadNetwork(0);
  private final Ledger onRobot = new Ledger("the robot's hub");
  private final Ledger onCentral = new Ledger("the central hub");
  private final Ledger inBackup = new Ledger("the backup");
  private final Map<String, Integer> counts = new TreeMap<>();
  private final AtomicLong acknowledged = new AtomicLong();
  private HubProcess central;
  private volatile HubProcess robot;
  private volatile int currentRun;
  private volatile int runBeingWritten;
  private int runAtRobotStart;
  private volatile boolean writing = true;

  /** Set from a kill to the next turn, so that a slow machine does not also get more rows. */
  private volatile boolean paused;

  private Kills(Path scratch, List<String> faults) throws IOException {
    HubBench.require(
        Set.of("power-cuts", "full-disk", "migration").containsAll(faults),
        "after the count, give any of power-cuts, full-disk and migration");
    this.scratch = scratch;
    cutsPower = faults.contains("power-cuts");
    fillsDisk = faults.contains("full-disk");
    onlyMigration = faults.contains("migration");
  }

  public static void main(String[] arguments) throws Exception {
    Path scratch = Files.createTempDirectory("millrace-kills");
    System.out.println("After a failure, the data stays in " + scratch);
    try (Kills kills = new Kills(scratch, List.of(arguments).subList(1, arguments.length))) {
      kills.start();
      kills.run(Integer.parseInt(arguments[0]));
    }
    HubBench.delete(scratch.toFile());
  }

  private Path directoryOf(Victim victim) {
    return scratch.resolve(victim.name().toLowerCase(Locale.ROOT)).resolve("data");
  }

  private void start() throws Exception {
    for (Victim victim : Victim.values()) {
      Path root = directoryOf(victim).getParent();
      if (cutsPower || fillsDisk) {
        volumes.put(victim, new Volume(root));
      } else {
        Files.createDirectory(root);
      }
    }
    HubBench.require(
        !cutsPower || volumes.get(Victim.ROBOT).losesUnsyncedData(),
        "a power cut loses nothing on this system, so it would prove nothing");
    startCentral();
    startRobot();
  }

  private HubProcess serve(Victim victim, Object... options) throws Exception {
    return new HubProcess(
        MILLRACE,
        directoryOf(victim),
        Stream.concat(Stream.of("--no-console", "--memory-limit", "64MB"), Stream.of(options))
            .toArray());
  }

  private void startCentral() throws Exception {
    central = serve(Victim.CENTRAL, "--segment-size", "50kB");
    network.target = central.port;
  }

  private void startRobot() throws Exception {
    runAtRobotStart = runBeingWritten;
    robot =
        serve(
            Victim.ROBOT,
            "--segment-size",
            "30kB",
            "--retain",
            "2s",
            "--forward-to",
            network.url(false));
  }

  private void run(int count) throws Exception {
    Map<StoreId, List<String>> unmigrated = cellsOf(FORMAT_1);
    FutureTask<Void> writer = new FutureTask<>(this::write, null);
    Thread thread = new Thread(writer);
    thread.setDaemon(true);
    thread.start();
    for (int kill = 1; kill <= count; kill++) {
      currentRun = kill / 3;
      // During an outage, the robot's disk has the only copy of the rows that it acknowledges.
      network.set(random.nextInt(4) == 0 ? BadNetwork.State.CUT : BadNetwork.State.UP);
      Victim victim =
          onlyMigration
              ? Victim.MIGRATION
              : Victim.values()[new int[] {0, 0, 0, 1, 1, 2, 3}[random.nextInt(7)]];
      paused = false;
      Thread.sleep(onlyMigration ? 0 : random.nextInt(700));
      switch (victim) {
        case ROBOT -> killRobot();
        case CENTRAL -> killCentral();
        case BACKUP -> killBackup();
        case MIGRATION -> killMigration(unmigrated);
      }
      if (fillsDisk) {
        volumes.get(victim).makeRoom();
      }
      if (kill % 100 == 0) {
        System.out.println(kill + " kills");
      }
    }
    network.set(BadNetwork.State.UP);
    writing = false;
    writer.get();
    robot.awaitForwarded();
    onCentral.check(Ledger.framesOf(central.export()));
    Run.millrace("backup", central.url, directoryOf(Victim.BACKUP)).ok();
    try (HubProcess restored = serve(Victim.BACKUP)) {
      onCentral.check(Ledger.framesOf(restored.export()));
    }
    counts.forEach((what, times) -> System.out.printf("%,7d %s%n", times, what));
    System.out.printf(
        "%,d kills: none of %,d acknowledged rows was lost or doubled; %,d expired and %,d dropped"
            + " recordings stayed away%n",
        count, acknowledged.get(), onRobot.deleted().size(), onCentral.deleted().size());
  }

  private static StoreId recording(int run) {
    return StoreId.recording("fleet", "run-" + run);
  }

  private void write() {
    for (long from = 0; writing; from += ROWS) {
      do {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
      } while (paused && writing);
      runBeingWritten = currentRun;
      StoreId store = recording(runBeingWritten);
      try (RawWriter writer = new RawWriter(robot.port)) {
        writer.write(
            RawWriter.framed(
                LongStream.range(from, from + ROWS)
                    .mapToObj(
                        frame -> Recordings.in(store, Recordings.scalar("/s" + frame % 4, frame)))
                    .toList()));
        if (writer.finish()) {
          onCentral.promise(store, Recordings.range(from, from + ROWS));
          acknowledged.addAndGet(ROWS);
        }
      } catch (Exception killed) {
        // These rows may or may not have been stored.
      }
    }
  }

  private void count(String what, boolean happened) {
    counts.merge(what, happened ? 1 : 0, Integer::sum);
  }

  private void fill(Victim victim) throws IOException {
    if (fillsDisk) {
      volumes.get(victim).fill();
    }
  }

  /** Kills a process, and counts what it was doing as far as its files and its log tell. */
  private void kill(Victim victim, Process process, Callable<String> log) throws Exception {
    process.destroyForcibly().waitFor();
    paused = true;
    String name = "kills of " + victim.name().toLowerCase(Locale.ROOT);
    count(name, true);
    count(name + " while it was replacing files", isReplacingFiles(victim));
    if (fillsDisk) {
      count(name + " after a write was refused", log.call().contains("No space left"));
    }
    if (cutsPower) {
      volumes.get(victim).cutPower(random.nextBoolean());
    }
  }

  /**
   * Whether compaction, a deletion or a backup has files that are not yet, or no longer, in use.
   */
  private boolean isReplacingFiles(Victim victim) throws IOException {
    Path directory = directoryOf(victim);
    return Files.exists(directory.resolve(Manifest.FILE)) && !garbageOf(directory).isEmpty();
  }

  private static List<String> garbageOf(Path directory) throws IOException {
    return List.copyOf(Manifest.read(Folder.of(directory)).garbage());
  }

  /**
   * Replacing files takes only milliseconds, which a random moment seldom hits. So half of the
   * kills first wait up to a second for it to begin. The disk fills at that moment.
   */
  private void awaitMoment(Victim victim) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(random.nextInt(2));
    Await.until(() -> System.nanoTime() > deadline || isReplacingFiles(victim));
    fill(victim);
    Thread.sleep(random.nextInt(fillsDisk ? 500 : 10));
  }

  private void killRobot() throws Exception {
    awaitMoment(Victim.ROBOT);
    kill(Victim.ROBOT, robot.process, robot::log);
    // A recording that was still being written when it expired rightly comes back.
    EXPIRED
        .matcher(robot.log())
        .results()
        .map(line -> Integer.parseInt(line.group(1)))
        .filter(run -> run < runAtRobotStart)
        .forEach(run -> onRobot.delete(recording(run)));
    robot.close();
    Map<StoreId, List<Long>> found = framesIn(directoryOf(Victim.ROBOT));
    onRobot.check(found);
    IntStream.range(0, runBeingWritten)
        .mapToObj(Kills::recording)
        .filter(finished -> !found.containsKey(finished))
        .forEach(onRobot::delete);
    startRobot();
  }

  private void killCentral() throws Exception {
    if (random.nextBoolean()) {
      fill(Victim.CENTRAL);
    }
    dropOne();
    awaitMoment(Victim.CENTRAL);
    kill(Victim.CENTRAL, central.process, central::log);
    String token = central.token();
    central.close();
    startCentral();
    HubBench.require(central.token().equals(token), "the admin token has changed");
    Set<StoreId> dropped = onCentral.deleted();
    HubBench.require(
        central.client().stores().stream().noneMatch(store -> dropped.contains(store.id())),
        "a dropped recording has returned");
  }

  /**
   * Checks a recording's rows for the last time, and drops it. It must have expired on the robot,
   * which could otherwise still send it.
   */
  private void dropOne() throws Exception {
    List<StoreId> expired =
        central.client().stores().stream()
            .map(StoreStatus::id)
            .filter(onRobot.deleted()::contains)
            .toList();
    if (expired.size() > 5) {
      StoreId chosen = expired.get(random.nextInt(expired.size()));
      List<Message> messages = new ArrayList<>();
      central
          .client()
          .export(
              new Selection(RecordingChoice.named(chosen.toString()), List.of(), null, Span.ALL),
              messages::add);
      onCentral.checkOne(
          chosen, Ledger.framesOf(Recordings.additions(messages)).getOrDefault(chosen, List.of()));
      central.client().drop(chosen.toString(), central.token());
      onCentral.delete(chosen);
      inBackup.release(chosen);
    }
  }

  /**
   * Starts a command, and kills it soon after a condition has come true. Returns true if the
   * command had succeeded by then.
   */
  private boolean killSoonAfter(
      Victim victim, Callable<Boolean> begun, int withinMillis, Object... arguments)
      throws Exception {
    paused = true;
    Path output = scratch.resolve("output");
    Process process =
        new ProcessBuilder(
                Stream.concat(MILLRACE.stream(), Stream.of(arguments))
                    .map(Object::toString)
                    .toList())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      Await.until(() -> !process.isAlive() || begun.call());
      paused = false;
      fill(victim);
      Thread.sleep(random.nextInt(withinMillis));
    } finally {
      kill(victim, process, () -> Files.readString(output));
    }
    String said = Files.readString(output);
    HubBench.require(
        !said.contains("\tat ")
            && (Set.of(0, 128 + 9).contains(process.exitValue())
                || (fillsDisk && said.contains("No space left"))),
        said);
    return process.exitValue() == 0;
  }

  /** Whatever an earlier backup had must stay, and one that succeeds must have all of its hub. */
  private void killBackup() throws Exception {
    Path backup = directoryOf(Victim.BACKUP);
    Map<StoreId, List<Long>> due = Ledger.framesOf(central.export());
    long before = backup.resolve("incoming").toFile().lastModified();
    int moment = random.nextInt(3);
    if (killSoonAfter(
        Victim.BACKUP,
        () ->
            switch (moment) {
              case 0 -> backup.resolve("incoming").toFile().lastModified() > before;
              case 1 -> isReplacingFiles(Victim.BACKUP);
              default -> false; // The kill comes only after the backup has ended.
            },
        moment == 0 ? 100 : 10,
        "backup",
        central.url,
        backup)) {
      due.forEach(inBackup::promise);
      onCentral.deleted().forEach(inBackup::delete);
      count("kills of backup after it had finished", true);
    }
    Map<StoreId, List<Long>> found = framesIn(backup);
    inBackup.check(found);
    found.keySet().removeAll(onCentral.deleted());
    found.forEach(inBackup::promise);
  }

  /** A migration that was killed goes on at the next turn, and one that has ended begins anew. */
  private void killMigration(Map<StoreId, List<String>> expected) throws Exception {
    Path copy = directoryOf(Victim.MIGRATION);
    if (!Files.exists(copy) || isMigrated(copy)) {
      HubBench.delete(copy.toFile());
      Run.shell("cp -r \"$1\" \"$2\" && sync -f \"$2\"", FORMAT_1, copy).ok();
    }
    // A hub makes this file when it opens the directory.
    Files.deleteIfExists(copy.resolve("lock"));
    // What the last kill left is no sign that this hub has begun to replace files.
    Set<String> leftOver = Set.copyOf(garbageOf(copy));
    int moment = random.nextInt(4);
    killSoonAfter(
        Victim.MIGRATION,
        () ->
            Files.exists(copy.resolve("lock"))
                && (isMigrated(copy)
                    || switch (moment) {
                      case 0 -> true;
                      case 1, 2 -> !leftOver.containsAll(garbageOf(copy));
                      default -> // The new files have just taken the place of the old segments.
                          garbageOf(copy).stream()
                              .anyMatch(
                                  name -> name.startsWith("segment-") && !leftOver.contains(name));
                    }),
        moment == 3 ? 3 : 300,
        "serve",
        "--data-dir",
        copy,
        "--port",
        0,
        "--no-console",
        "--memory-limit",
        "64MB");
    count("kills of migration after it had finished", isMigrated(copy));
    HubBench.require(cellsOf(copy).equals(expected), "a migration has changed the rows");
  }

  private static boolean isMigrated(Path directory) throws IOException {
    Manifest manifest = Manifest.read(Folder.of(directory));
    return manifest.garbage().isEmpty() && manifest.segments().stream().noneMatch(Segment::isLog);
  }

  private static Map<StoreId, List<Long>> framesIn(Path directory) {
    return read(directory, recording -> Recordings.frames(Recordings.chunks(recording)));
  }

  private static Map<StoreId, List<String>> cellsOf(Path directory) {
    return read(directory, Recordings::cells);
  }

  /** Reads each recording of a data directory, and leaves no file open. */
  private static <T> Map<StoreId, T> read(Path directory, Function<Reading, T> content) {
    Map<StoreId, T> found = new HashMap<>();
    try (Shelf shelf = Journaled.shelf(directory)) {
      for (StoreId id : shelf.ids()) {
        try (Reading recording = Journaled.recordingsOf(shelf).open(id)) {
          found.put(id, content.apply(recording));
        }
      }
    }
    return found;
  }

  @Override
  public void close() throws IOException {
    writing = false;
    for (HubProcess hub : new HubProcess[] {robot, central}) {
      if (hub != null) {
        hub.close();
      }
    }
    network.close();
    volumes.values().forEach(Volume::close);
  }
}

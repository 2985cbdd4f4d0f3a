package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.Table;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.text.Sizes;
import dev.millrace.fixtures.Await;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.read.Shelf;
import dev.millrace.journal.Journaled;
import dev.millrace.query.DataframeCursor;
import dev.millrace.query.DataframeQuery;
import dev.millrace.sdk.Delivery;
import dev.millrace.sdk.EncodedImage;
import dev.millrace.sdk.Recording;
import dev.millrace.sdk.Scalars;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a hub under a memory limit with eight writers, a frozen viewer, queries, Rerun's catalog
 * client, forwarding, retention, and bundles and plug-ins that are replaced. It fails if memory,
 * threads or file handles rise, or if the hub that it forwards to does not end with every row once.
 * The argument is the number of minutes, which should be 30 or more. It needs Linux.
 */
public final class Soak {
  private static final int WRITERS = 8;
  private static final int ROWS_PER_FLUSH = 200;
  private static final int FLUSH_MILLIS = 100;

  /** Each writer begins a new recording every minute. */
  private static final int FLUSHES_PER_RUN = 600;

  private static final int ROWS_PER_RUN = FLUSHES_PER_RUN * ROWS_PER_FLUSH;
  private static final List<String> STRATEGIES =
      List.of("single", "per-store", "inline", "partitioned");

  /** Those whose update leaves writers and viewers connected. */
  private static final List<String> BUNDLES =
      List.of(
          "store",
          "ingest",
          "forwarder",
          "protocol.flight",
          "protocol.catalog",
          "protocol.admin",
          "tables",
          "console",
          "worker.partitioned",
          "subscriber.entity.tree");

  private static final Path PLUGIN =
      Path.of("../store-subscribers/example-alarm/target/example-alarm.jar");

  private final HubProcess hub;
  private final HubProcess standby;
  private final Path plugins;
  private final String python;
  private final long seconds;
  private final long start = System.nanoTime();
  private final AtomicLongArray flushes = new AtomicLongArray(WRITERS);
  private final List<String> finishedRuns = new CopyOnWriteArrayList<>();
  private final Map<String, LongAdder> done = new ConcurrentSkipListMap<>();
  private final Levels levels = new Levels();

  /** Updating a protocol ends its calls, so an update waits for all clients but the writers. */
  private final ReadWriteLock updating = new ReentrantReadWriteLock(true);

  private Soak(HubProcess hub, HubProcess standby, Path plugins, String python, long seconds) {
    this.hub = hub;
    this.standby = standby;
    this.plugins = plugins;
    this.python = python;
    this.seconds = seconds;
  }

  public static void main(String[] arguments) throws Exception {
    long seconds = 60 * Long.parseLong(arguments.length > 0 ? arguments[0] : "60");
    String python = Run.of("rerun/install").ok().strip() + "/bin/python";
    Path scratch = Files.createTempDirectory("millrace-soak");
    Path plugins = Files.createDirectory(scratch.resolve("plugins"));
    Files.writeString(plugins.resolve("example-alarm.cfg"), "threshold = 1\n");
    try (HubProcess standby =
            new HubProcess(scratch.resolve("standby"), "--memory-limit", "128MB", "--no-console");
        HubProcess hub =
            new HubProcess(
                scratch.resolve("data"),
                "--memory-limit",
                "256MB",
                "--plugins",
                plugins,
                "--shell",
                "--retain",
                "5m",
                "--forward-to",
                standby.url);
        Viewer frozen = new Viewer(hub.port)) {
      Soak soak = new Soak(hub, standby, plugins, python, seconds);
      try {
        soak.run();
      } finally {
        System.out.println(soak.done + "\n" + soak.levels);
        Stream.concat(hub.log().lines(), standby.log().lines())
            .filter(line -> line.matches("\\S+ (warning|error): (?!Command not found).*"))
            .forEach(System.out::println);
      }
      long expired = hub.log().lines().filter(line -> line.contains("retention deleted")).count();
      System.out.printf(
          "%,d recordings expired; peak resident %s%n", expired, Sizes.text(hub.peakBytes()));
      HubBench.require(!frozen.ended.isDone(), "the frozen viewer was disconnected");
      HubBench.require(expired > 0, "no recording has expired");
      HubBench.require(soak.done.containsKey("queries from disk"), "no query read the disk");
      hub.awaitForwarded();
      HubBench.require(hub.stop() == 0 && standby.stop() == 0, "a hub did not stop cleanly");
      soak.checkEveryRow();
      HubBench.require(soak.levels.rising().isEmpty(), "not level: " + soak.levels.rising());
    } finally {
      HubBench.delete(scratch.toFile());
    }
  }

  private interface Step {
    void take(long number) throws Exception;
  }

  private void run() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<?>> work = new ArrayList<>();
      IntStream.range(0, WRITERS).forEach(writer -> work.add(threads.submit(() -> write(writer))));
      Lock client = updating.readLock();
      work.add(threads.submit(() -> repeat(client, 1000, this::queryLive)));
      work.add(threads.submit(() -> repeat(client, 1000, this::queryDisk)));
      work.add(threads.submit(() -> repeat(client, 30_000, this::browse)));
      work.add(threads.submit(() -> repeat(client, 5000, this::swapStrategy)));
      work.add(threads.submit(() -> repeat(client, 5000, this::changePlugins)));
      work.add(threads.submit(() -> repeat(updating.writeLock(), 20_000, this::updateBundle)));
      repeat(
          client,
          1000,
          number -> {
            for (Future<?> one : work) {
              if (one.isDone()) {
                one.get();
              }
            }
            measure();
          });
      for (Future<?> one : work) {
        one.get(2, TimeUnit.MINUTES);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private double elapsed() {
    return HubBench.seconds(start, System.nanoTime());
  }

  private void count(String what) {
    done.computeIfAbsent(what, unused -> new LongAdder()).increment();
  }

  private long repeat(Lock lock, long pauseMillis, Step step) throws Exception {
    long number = 0;
    for (; elapsed() < (double) seconds; Thread.sleep(pauseMillis)) {
      lock.lockInterruptibly();
      try {
        step.take(number++);
      } finally {
        lock.unlock();
      }
    }
    return number;
  }

  private static String runName(int writer, long flush) {
    return "w" + writer + "-" + flush / FLUSHES_PER_RUN;
  }

  /** Keeps to a schedule, and catches up after the hub has held it back. */
  private long write(int writer) throws Exception {
    byte[] image = new byte[10_000];
    Random random = new Random(writer);
    long flush = 0;
    while (flush < seconds * 1000 / FLUSH_MILLIS) {
      String name = runName(writer, flush);
      try (Recording recording =
          Recording.builder("soak").recordingId(name).connect(hub.url).open()) {
        for (int first = 0; first < ROWS_PER_RUN; first += ROWS_PER_FLUSH) {
          TimeUnit.MILLISECONDS.sleep(flush * FLUSH_MILLIS - (long) (elapsed() * 1000));
          for (long frame = first; frame < first + ROWS_PER_FLUSH; frame++) {
            recording.setSequence("frame", frame);
            recording.log("sensor/" + frame % 10, Scalars.of((double) -frame));
          }
          random.nextBytes(image);
          recording.log("camera", EncodedImage.of(image, "image/png"));
          HubBench.require(
              recording.flush(Duration.ofMinutes(1)) == Delivery.DURABLE,
              "a flush failed: " + recording.status());
          flushes.set(writer, ++flush);
        }
      }
      finishedRuns.add(name);
    }
    return flush;
  }

  private void query(String run, long flush) {
    long first = flush % FLUSHES_PER_RUN * ROWS_PER_FLUSH;
    try (QueryResult rows =
        hub.client()
            .query(
                QueryRequest.of(
                    RecordingChoice.named(run),
                    "frame",
                    List.of("/sensor/**"),
                    Span.between("" + first, "" + (first + ROWS_PER_FLUSH - 1)),
                    QueryRequest.Flag.FILL_LATEST_AT,
                    QueryRequest.Flag.FLAT))) {
      HubBench.require(Table.of(rows).rowCount() == ROWS_PER_FLUSH, "a query lacks rows");
    }
  }

  /** Asks for the rows that were acknowledged last. */
  private void queryLive(long number) {
    int writer = (int) (number % WRITERS);
    long last = flushes.get(writer) - 1;
    if (last >= 0) {
      query(runName(writer, last), last);
      count("queries of live rows");
    }
  }

  /** Asks for the start of a run that ended about two minutes ago, and has mostly left memory. */
  private void queryDisk(long number) throws InterruptedException {
    int index = finishedRuns.size() - 2 * WRITERS - (int) (number % WRITERS);
    if (index >= 0) {
      String run = finishedRuns.get(index);
      StoreStatus status = hub.client().stores(RecordingChoice.named(run)).get(0);
      query(run, number % (FLUSHES_PER_RUN / 2));
      count(status.memoryRows() < ROWS_PER_RUN / 2 ? "queries from disk" : "queries of old rows");
    }
  }

  /** Has Rerun's own client list the catalog, and download the newest finished run. */
  private void browse(long number) {
    if (!finishedRuns.isEmpty()) {
      String output =
          Run.of(
                  python,
                  "rerun/catalog_check.py",
                  hub.url.replace("/proxy", ""),
                  "soak",
                  "--segment",
                  finishedRuns.get(finishedRuns.size() - 1))
              .ok();
      HubBench.require(
          output.contains("/camera: " + FLUSHES_PER_RUN + " rows")
              && output.contains("/sensor/9: " + ROWS_PER_RUN / 10 + " rows"),
          output);
      count("downloads from the catalog");
    }
  }

  private void swapStrategy(long number) throws Exception {
    hub.client().setStrategy(STRATEGIES.get((int) (number % STRATEGIES.size())), hub.token());
    count("swaps of strategy");
  }

  private void changePlugins(long number) throws Exception {
    Path jar = plugins.resolve("alarm.jar");
    boolean install = number % 2 == 0;
    if (install) {
      Files.copy(PLUGIN, jar);
    } else {
      Files.delete(jar);
    }
    Await.until(
        () ->
            hub.client().plugins().subscribers().stream()
                    .anyMatch(one -> one.name().contains("alarm"))
                == install);
    hub.client().setSubscriber("scalar-stats", !install, hub.token());
    count("changes of plug-ins");
  }

  /** The shell refuses the unknown command that follows the update, which shows that it is done. */
  private void updateBundle(long number) throws Exception {
    String mark = "done" + number + "x";
    String bundle = "dev.millrace." + BUNDLES.get((int) (number % BUNDLES.size()));
    hub.process.getOutputStream().write(("update " + bundle + "\n" + mark + "\n").getBytes(UTF_8));
    hub.process.getOutputStream().flush();
    Await.until(() -> hub.log().contains(mark));
    Await.until(() -> hub.client().status().problem() == null);
    count("updates of bundles");
  }

  private void measure() throws Exception {
    int fifth = Math.min(Levels.FIFTHS - 1, (int) (elapsed() * Levels.FIFTHS / (double) seconds));
    measure(fifth, "The hub's ", hub);
    levels.add(
        fifth, "The hub's journal in MB", (double) hub.client().status().journal().bytes() / 1e6);
    measure(fifth, "The standby's ", standby);
  }

  private void measure(int fifth, String whose, HubProcess process) throws Exception {
    levels.add(fifth, whose + "resident MB", (double) process.figure("VmRSS") * 1024 / 1e6);
    levels.add(fifth, whose + "threads", (double) process.figure("Threads"));
    levels.add(
        fifth,
        whose + "file handles",
        new File("/proc/" + process.process.pid() + "/fd").list().length);
  }

  /** Reads the standby's journal, in which each run must have each frame once, with its value. */
  private void checkEveryRow() {
    DataframeQuery query =
        DataframeQuery.on("frame")
            .contents(EntityFilter.parse("/sensor/**"))
            .allRows()
            .select(
                Stream.concat(
                        Stream.of("frame"),
                        IntStream.range(0, 10).mapToObj(i -> "/sensor/" + i + ":Scalars:scalars"))
                    .toList());
    try (Shelf journal = Journaled.shelf(standby.directory)) {
      for (String run : finishedRuns) {
        try (Reading recording =
            Journaled.recordingsOf(journal).open(StoreId.recording("soak", run))) {
          DataframeCursor rows = query.run(recording);
          long frame = 0;
          for (; rows.next(); frame++) {
            HubBench.require(
                rows.time(0) == frame
                    && rows.cell(1 + (int) (frame % 10)).get(0).equals((double) -frame),
                "a row is lost, repeated or wrong");
          }
          long images =
              recording.chunks(EntityPath.parse("/camera")).stream()
                  .mapToLong(chunk -> chunk.load().rowCount())
                  .sum();
          HubBench.require(frame == ROWS_PER_RUN && images == FLUSHES_PER_RUN, run + " lost rows");
        }
      }
    }
    System.out.printf(
        "All %,d rows of %,d recordings are on the standby, each once.%n",
        (long) finishedRuns.size() * (ROWS_PER_RUN + FLUSHES_PER_RUN), finishedRuns.size());
  }
}

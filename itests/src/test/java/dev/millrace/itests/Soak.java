package dev.millrace.itests;

import dev.millrace.api.store.ChunkSource;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Eight writers, a frozen viewer, queries, swaps and plug-ins that come and go, under a memory
 * limit. Takes the minutes to run for. It needs Linux.
 */
public final class Soak {
  private static final int WRITERS = 8;
  private static final int ROWS_PER_FLUSH = 200;
  private static final int FIFTHS = 5;
  private static final List<String> STRATEGIES =
      List.of("single", "per-store", "inline", "partitioned");
  private static final Path PLUGIN =
      Path.of("../store-subscribers/example-alarm/target/example-alarm.jar");

  private final HubProcess hub;
  private final Path plugins;
  private final long deadline;
  private final java.util.concurrent.atomic.AtomicLongArray written =
      new java.util.concurrent.atomic.AtomicLongArray(WRITERS);
  private final Map<String, LongAdder> done = new java.util.concurrent.ConcurrentSkipListMap<>();

  private Soak(HubProcess hub, Path plugins, long seconds) {
    this.hub = hub;
    this.plugins = plugins;
    this.deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
  }

  public static void main(String[] arguments) throws Exception {
    long seconds = 60 * Long.parseLong(arguments.length > 0 ? arguments[0] : "30");
    Path scratch = Files.createTempDirectory("millrace-soak");
    Path plugins = Files.createDirectory(scratch.resolve("plugins"));
    Files.writeString(plugins.resolve("example-alarm.cfg"), "threshold = 1\n");
    try (HubProcess hub =
            new HubProcess(
                scratch.resolve("data"), "--memory-limit", "256MB", "--plugins", plugins);
        Viewer frozen = new Viewer(hub.port)) {
      Soak soak = new Soak(hub, plugins, seconds);
      List<String> drifts = soak.run(seconds);
      HubBench.require(
          !frozen.ended.isDone() && hub.client().status().memory().collectedRows() > 0,
          "the viewer has gone, or memory never filled");
      System.out.printf("%s; peak resident %s%n", soak.done, Sizes.text(hub.peakBytes()));
      HubBench.require(hub.stop() == 0, hub.log());
      hub.log()
          .lines()
          .filter(line -> line.contains("warning") || line.contains("error"))
          .forEach(System.out::println);
      soak.checkEveryRow();
      HubBench.require(drifts.isEmpty(), "not level: " + drifts);
    } finally {
      HubBench.delete(scratch.toFile());
    }
  }

  private interface Step {
    void take(long number) throws Exception;
  }

  private List<String> run(long seconds) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<?>> work = new ArrayList<>();
      IntStream.range(0, WRITERS).forEach(writer -> work.add(threads.submit(() -> write(writer))));
      work.add(threads.submit(() -> repeat("queries", 500, this::query)));
      work.add(
          threads.submit(
              () ->
                  repeat(
                      "swaps",
                      5000,
                      number ->
                          hub.client()
                              .setStrategy(
                                  STRATEGIES.get((int) (number % STRATEGIES.size())),
                                  hub.token()))));
      work.add(threads.submit(() -> repeat("plug-in changes", 3000, this::churn)));
      List<String> drifts = watch(seconds, work);
      for (Future<?> one : work) {
        one.get(2, TimeUnit.MINUTES);
      }
      return drifts;
    } finally {
      threads.shutdownNow();
    }
  }

  private long repeat(String what, long pauseMillis, Step step) throws Exception {
    long number = 0;
    for (; System.nanoTime() < deadline; Thread.sleep(pauseMillis)) {
      step.take(number++);
      done.computeIfAbsent(what, unused -> new LongAdder()).increment();
    }
    return number;
  }

  /** It waits for each flush, so a hub that slows down is sent less. */
  private long write(int writer) throws Exception {
    byte[] image = new byte[10_000];
    Random random = new Random(writer);
    try (Recording recording =
        Recording.builder("soak").recordingId("w" + writer).connect(hub.url).open()) {
      return repeat(
          "flushes",
          40,
          number -> {
            long first = number * ROWS_PER_FLUSH;
            for (long frame = first; frame < first + ROWS_PER_FLUSH; frame++) {
              recording.setSequence("frame", frame);
              recording.log("sensor/" + frame % 10, Scalars.of((double) -frame));
            }
            random.nextBytes(image);
            recording.log("camera", EncodedImage.of(image, "image/png"));
            HubBench.require(
                recording.flush(Duration.ofMinutes(1)) == Delivery.DURABLE,
                "a flush failed: " + recording.status());
            written.set(writer, first + ROWS_PER_FLUSH);
          });
    }
  }

  /** What was acknowledged is there. */
  private void query(long number) {
    int writer = (int) (number % WRITERS);
    long end = written.get(writer);
    if (end > 0) {
      try (QueryResult rows =
          hub.client()
              .query(
                  QueryRequest.of(
                      RecordingChoice.named("w" + writer),
                      "frame",
                      List.of("/sensor/**"),
                      Span.between("" + (end - ROWS_PER_FLUSH), "" + (end - 1)),
                      QueryRequest.Flag.FILL_LATEST_AT,
                      QueryRequest.Flag.FLAT))) {
        HubBench.require(Table.of(rows).rowCount() == ROWS_PER_FLUSH, "a query lacks rows");
      }
    }
  }

  private void churn(long number) throws Exception {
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
  }

  /** Compares the last fifth of the run with the second, since memory fills in the first. */
  private List<String> watch(long seconds, List<Future<?>> work) throws Exception {
    Map<String, double[]> means = new LinkedHashMap<>();
    long samples = seconds / FIFTHS;
    for (int fifth = 0; fifth < FIFTHS; fifth++) {
      long start = System.nanoTime();
      long rows = hub.client().status().ingest().rows();
      for (long sample = 0; sample < samples; sample++) {
        LockSupport.parkNanos(
            deadline
                - System.nanoTime()
                - TimeUnit.SECONDS.toNanos(seconds - fifth * samples - sample - 1));
        for (Future<?> one : work) {
          if (one.isDone()) {
            one.get();
          }
        }
        int at = fifth;
        new TreeMap<>(
                Map.of(
                    "resident MB",
                    hub.figure("VmRSS") * 1024 / 1e6,
                    "counted MB",
                    hub.client().status().memory().usedBytes() / 1e6,
                    "threads",
                    (double) hub.figure("Threads"),
                    "file handles",
                    (double) new File("/proc/" + hub.process.pid() + "/fd").list().length))
            .forEach(
                (name, value) ->
                    means.computeIfAbsent(name, unused -> new double[FIFTHS])[at] +=
                        value / (double) samples);
      }
      means.computeIfAbsent("rows a second", unused -> new double[FIFTHS])[fifth] =
          (double) (hub.client().status().ingest().rows() - rows)
              / HubBench.seconds(start, System.nanoTime());
      System.out.println("Fifths done: " + (fifth + 1));
    }
    means.forEach(
        (name, values) ->
            System.out.println(
                name
                    + " by fifths: "
                    + DoubleStream.of(values)
                        .mapToObj("%,.0f"::formatted)
                        .collect(Collectors.joining(" | "))));
    return means.keySet().stream()
        .filter(
            name -> {
              double ratio = means.get(name)[FIFTHS - 1] / means.get(name)[1];
              return name.startsWith("rows") ? ratio < 0.85 : ratio > 1.15;
            })
        .toList();
  }

  /** Reads the journal, in which each writer must have each frame once, with its value. */
  private void checkEveryRow() {
    long total = 0;
    try (Shelf journal = Journaled.shelf(hub.directory)) {
      for (int writer = 0; writer < WRITERS; writer++) {
        ChunkSource recording =
            Journaled.recordingsOf(journal).open(StoreId.recording("soak", "w" + writer));
        DataframeCursor rows =
            DataframeQuery.on("frame")
                .contents(EntityFilter.parse("/sensor/**"))
                .allRows()
                .select(
                    Stream.concat(
                            Stream.of("frame"),
                            IntStream.range(0, 10)
                                .mapToObj(i -> "/sensor/" + i + ":Scalars:scalars"))
                        .toList())
                .run(recording);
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
        HubBench.require(
            frame == written.get(writer) && images == frame / ROWS_PER_FLUSH,
            "writer " + writer + " has lost rows");
        total += frame + images;
      }
    }
    System.out.printf("All %,d rows are in the journal, each once.%n", total);
  }
}

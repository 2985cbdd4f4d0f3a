package dev.millrace.itests;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.journal.directory.Folder;
import dev.millrace.journal.directory.Manifest;
import dev.millrace.journal.directory.Segment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A hub with {@code --memory-limit 256MB} on a journal of 20 GB, as docs/performance.md describes.
 * Run it with {@code itests/bench ArchiveBench DIR}. It fills DIR once, and uses it again in later
 * runs.
 */
public final class ArchiveBench {
  private static final int RECORDINGS = 2000;
  private static final int IMAGES = 100;
  private static final int IMAGE_BYTES = 100_000;
  private static final int STEPS_PER_IMAGE = 50;
  private static final int SERIES_ROWS = 10_000_000;
  private static final int WRITERS = 4;
  private static final Object[] OPTIONS = {"--memory-limit", "256MB", "--disk-limit", "45GB"};

  private ArchiveBench() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    Path small = folder.resolve("tenth");
    Path large = folder.resolve("whole");
    fill(small, RECORDINGS / 10);
    fill(large, RECORDINGS);
    for (Path data : List.of(small, large)) {
      startAndList(data);
    }
    double fromMemory;
    try (HubProcess hub =
        new HubProcess(folder.resolve("memory"), "--memory-limit", "4GB", "--no-journal")) {
      sendSeries(hub);
      hub.awaitQuiet();
      fromMemory = median(7, () -> seconds(() -> wholeSeries(hub)));
    }
    try (HubProcess hub = new HubProcess(large, OPTIONS)) {
      hub.awaitQuiet();
      slices(hub);
      double fromDisk = median(7, () -> seconds(() -> wholeSeries(hub)));
      System.out.printf(
          "whole series: %.2f s from disk, %.2f s from memory, %.2fx%n",
          fromDisk, fromMemory, fromDisk / fromMemory);
      underLoad(hub);
    }
  }

  private static StoreId run(int number) {
    return StoreId.recording("fleet", "run-" + number);
  }

  /**
   * Every recording gets its first image before any gets its second, so all segments mix hundreds
   * of them.
   */
  private static void fill(Path data, int recordings) throws Exception {
    if (Files.exists(data)) {
      return;
    }
    try (HubProcess hub = new HubProcess(data, OPTIONS)) {
      sendSeries(hub);
      double seconds =
          seconds(
              () ->
                  inParallel(
                      IntStream.range(0, WRITERS)
                          .<Callable<Long>>mapToObj(
                              writer -> () -> write(hub, writer, recordings, IMAGES))
                          .toList()));
      System.out.printf(
          "wrote %,d recordings, %.1f GB, in %.0f s; peak resident %d MB%n",
          recordings,
          hub.client().status().journal().bytes() / 1e9,
          seconds,
          hub.peakBytes() / 1_000_000);
      HubBench.require(hub.stop() == 0, "the hub did not stop cleanly");
    }
    System.out.print("before it is regrouped: ");
    startAndList(data);
    try (HubProcess hub = new HubProcess(data, OPTIONS)) {
      long start = System.nanoTime();
      while (Manifest.read(Folder.of(data)).segments().stream().anyMatch(Segment::isLog)) {
        HubBench.require(
            HubBench.seconds(start, System.nanoTime()) < 1800, "the journal is never regrouped");
        Thread.sleep(1000);
      }
      System.out.printf(
          "regrouped into %,d files after %.0f s more%n",
          hub.client().status().journal().segments(), HubBench.seconds(start, System.nanoTime()));
    }
  }

  private static long write(HubProcess hub, int share, int recordings, int images)
      throws Exception {
    try (RawWriter writer = new RawWriter(hub.port)) {
      for (int image = 0; image < images; image++) {
        long step = (long) image * STEPS_PER_IMAGE;
        List<Message.AddChunk> round =
            new ArrayList<>(List.of(Recordings.image(step, IMAGE_BYTES + image)));
        IntStream.range(0, 4)
            .forEach(
                joint ->
                    round.add(Recordings.scalars("/joint/" + joint, step, step + STEPS_PER_IMAGE)));
        for (int number = share; number < recordings; number += WRITERS) {
          StoreId store = run(number);
          writer.write(
              RawWriter.framed(round.stream().map(chunk -> Recordings.in(store, chunk)).toList()));
        }
      }
      HubBench.require(writer.finish(), "the hub did not reply");
    }
    return 0;
  }

  private static void sendSeries(HubProcess hub) throws Exception {
    try (RawWriter writer = new RawWriter(hub.port)) {
      for (int from = 0; from < SERIES_ROWS; from += 4000) {
        writer.write(
            RawWriter.framed(
                List.of(
                    Recordings.in(
                        StoreId.recording("fleet", "long"),
                        Recordings.scalars("/speed", from, from + 4000)))));
      }
      HubBench.require(writer.finish(), "the hub did not reply");
    }
  }

  private static void startAndList(Path data) throws Exception {
    double[] starts = new double[5];
    for (int round = 0; round < starts.length; round++) {
      long start = System.nanoTime();
      try (HubProcess hub = new HubProcess(data, OPTIONS)) {
        Await.until(() -> hub.get("healthz").statusCode() == 200);
        starts[round] = HubBench.seconds(start, System.nanoTime());
        if (round == starts.length - 1) {
          hub.awaitQuiet();
          int count = hub.client().status().journal().segments();
          double first = seconds(() -> hub.client().stores());
          System.out.printf(
              "%s, %,d files: ready in %.2f s; list %.2f s at first, then %.3f s; ListFlights %.2f s%n",
              data.getFileName(),
              count,
              DoubleStream.of(starts).sorted().toArray()[starts.length / 2],
              first,
              median(5, () -> seconds(() -> hub.client().stores())),
              median(3, () -> seconds(hub::listFlights)));
        }
      }
    }
  }

  /** Each query is of a recording that no query has touched. The first fifty only warm the hub. */
  private static void slices(HubProcess hub) throws Exception {
    double[] millis = new double[100];
    long mostBytes = 0;
    for (int round = -50; round < millis.length; round++) {
      String recording = run(round + 50).toString();
      long before = hub.bytesRead();
      double seconds = seconds(() -> read(hub, recording, "/joint/2", "2000", "2999", 1000));
      if (round >= 0) {
        millis[round] = 1000 * seconds;
        mostBytes = Math.max(mostBytes, hub.bytesRead() - before);
      }
    }
    Arrays.sort(millis);
    System.out.printf(
        "1,000 steps of one entity: median %.1f ms, slowest %.1f ms; at most %,d bytes read, %.2f%% of the recording's images%n",
        millis[millis.length / 2],
        millis[millis.length - 1],
        mostBytes,
        100.0 * (double) mostBytes / (IMAGES * IMAGE_BYTES));
  }

  private static long wholeSeries(HubProcess hub) {
    return read(hub, "long", "/speed", null, null, SERIES_ROWS);
  }

  private static long read(
      HubProcess hub, String recording, String entity, String from, String to, long expected) {
    long rows = 0;
    try (QueryResult result =
        hub.client()
            .query(
                QueryRequest.of(
                    RecordingChoice.named(recording),
                    "frame",
                    List.of(entity),
                    Span.between(from, to),
                    QueryRequest.Flag.FLAT))) {
      for (List<Column> batch = result.next(); batch != null; batch = result.next()) {
        rows += batch.get(0).length();
      }
    }
    HubBench.require(rows == expected, recording + " gave " + rows + " rows");
    return rows;
  }

  /** The writer's recordings are dropped afterwards, so that the journal can be used again. */
  private static void underLoad(HubProcess hub) throws Exception {
    List<Callable<Long>> work =
        new ArrayList<>(
            Collections.nCopies(
                4, () -> LongStream.range(0, 8).map(unused -> wholeSeries(hub)).sum()));
    work.add(() -> write(hub, RECORDINGS, RECORDINGS + 200, 300));
    double seconds = seconds(() -> inParallel(work));
    System.out.printf(
        "four whole-series readers and a writer of 1.5 GB, for %.0f s: peak resident %d MB, of %d MB promised%n",
        seconds, hub.peakBytes() / 1_000_000, MemoryBudget.processBytes(256_000_000) / 1_000_000);
    for (int number = RECORDINGS; number < RECORDINGS + 200; number += WRITERS) {
      hub.client().drop(run(number).toString(), hub.token());
    }
    Await.until(
        () ->
            Manifest.read(Folder.of(hub.directory)).segments().stream()
                .allMatch(segment -> segment.droppedStores().isEmpty()));
  }

  private static long inParallel(List<Callable<Long>> work) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      long sum = 0;
      for (Future<Long> done : threads.invokeAll(work, 30, TimeUnit.MINUTES)) {
        sum += done.get();
      }
      return sum;
    } finally {
      threads.shutdownNow();
    }
  }

  private static double seconds(Callable<?> work) throws Exception {
    long start = System.nanoTime();
    work.call();
    return HubBench.seconds(start, System.nanoTime());
  }

  private static double median(int rounds, Callable<Double> measure) throws Exception {
    double[] values = new double[rounds];
    for (int round = 0; round < rounds; round++) {
      values[round] = measure.call();
    }
    Arrays.sort(values);
    return values[rounds / 2];
  }
}

package dev.millrace.itests;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.ingest.Pipeline;
import dev.millrace.ingest.Pipelines;
import dev.millrace.rrd.Rrds;
import dev.millrace.rrd.wire.FrameScanner;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.rrd.wire.ProtoReader;
import dev.millrace.store.MemoryStore;
import dev.millrace.worker.partitioned.PartitionedStrategy;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.consumer.RecordingFile;

/**
 * The share of ingestion's processor time that no number of cores would speed up: all of the
 * reading thread's, and all that is spent holding the pipeline's lock, which routes and commits. It
 * also times the least that any reader of the file must do.
 */
public final class SerialBench {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final int ROUNDS = 11;

  private SerialBench() {}

  public static void main(String[] files) throws Exception {
    for (String name : files) {
      double[] floors = new double[ROUNDS];
      List<double[]> shares = new ArrayList<>();
      for (int round = 0; round < ROUNDS; round++) {
        floors[round] = floor(Path.of(name));
        shares.add(shares(Path.of(name)));
      }
      Arrays.sort(floors);
      shares.sort(Comparator.comparingDouble(share -> (share[0] + share[1]) / share[2]));
      double[] median = shares.get(ROUNDS / 2);
      System.out.printf(
          "%s: of %.2f s of processor time, reading is %.1f%% and the lock %.1f%%; reading and LZ4 alone take %.2f s on one thread%n",
          name,
          median[2] / 1e9,
          100 * median[0] / median[2],
          100 * median[1] / median[2],
          floors[ROUNDS / 2]);
    }
  }

  private static long ofThreads(String name) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith(name))
        .mapToLong(thread -> THREADS.getThreadCpuTime(thread.getId()))
        .sum();
  }

  private static double floor(Path file) throws IOException {
    byte[] target = new byte[64 << 20];
    long start = System.nanoTime();
    // As a stream, which is not read ahead.
    try (ByteSource bytes = ByteSource.of("file", new java.io.FileInputStream(file.toFile()))) {
      FrameScanner scanner = new FrameScanner(bytes, warning -> {});
      for (FrameScanner.Found found = scanner.advance();
          found == FrameScanner.Found.MESSAGE;
          found = scanner.advance()) {
        long[] numbers = new long[4];
        for (ProtoReader fields =
                new ProtoReader(scanner.block().bytes, scanner.at(), scanner.length());
            scanner.kind() == Framing.CHUNK && fields.next(); ) {
          if (fields.field() == 2 || fields.field() == 3) {
            numbers[fields.field()] = fields.number();
          } else if (fields.field() == 5) {
            new Payload(numbers[2], numbers[3], fields.array(), fields.at(), fields.length())
                .unpack(target);
          }
        }
      }
    }
    return (double) (System.nanoTime() - start) / 1e9;
  }

  /**
   * The nanoseconds of the reader, under the lock, and of the reader, its helpers and the workers
   * together. Java's collector is in none.
   */
  private static double[] shares(Path file) throws Exception {
    System.gc();
    Path events = Files.createTempFile("millrace-serial", ".jfr");
    try (ByteSource bytes = ByteSource.of(file);
        Pipeline pipeline =
            Pipelines.pipeline(
                new MemoryStore(),
                new PartitionedStrategy(),
                2,
                IngestSettings.defaults().queueMessages());
        jdk.jfr.Recording recording = new jdk.jfr.Recording()) {
      recording.enable("millrace.Stage");
      recording.start();
      long workers = -ofThreads("ForkJoinPool");
      long reader = -THREADS.getCurrentThreadCpuTime();
      pipeline.ingest(Rrds.reader(bytes), DamagePolicy.STOP);
      reader += THREADS.getCurrentThreadCpuTime();
      workers += ofThreads("millrace-partitioned") + ofThreads("ForkJoinPool");
      recording.dump(events);
      long locked =
          RecordingFile.readAllEvents(events).stream()
              .filter(event -> event.getString("stage").equals("route"))
              .mapToLong(event -> event.getDuration().toNanos())
              .sum();
      return new double[] {(double) reader, (double) locked, (double) (reader + workers)};
    } finally {
      Files.delete(events);
    }
  }
}

package dev.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.chunk.Chunk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.statistics.IOStatisticsSupport;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Reads and writes through Hadoop's S3 client and a local server, and prints the bytes and requests
 * that each step took. The usual build skips it, by its name; {@code itests/spark/run s3} runs it.
 */
class OnS3 extends WithSpark {
  private static final String BUCKET = "s3a://fleet";
  private static final int RECORDINGS = 4;
  private static final int ENTITIES = 8;

  private static S3Server server;
  private static FileSystem s3;

  private record Traffic(long bytes, long gets, long heads, long lists, long copies) {}

  @BeforeAll
  static void startServer(@TempDir Path scratch) throws Exception {
    assertThat(System.getenv("AWS_EC2_METADATA_DISABLED")).isEqualTo("true");
    server = new S3Server(scratch, "fleet");
    Configuration hadoop = SPARK.sparkContext().hadoopConfiguration();
    server.settings().forEach(hadoop::set);
    // Hadoop caches this instance, so Spark's tasks use it too, and it counts their requests.
    s3 = key("").getFileSystem(hadoop);
    System.out.println("| Step | Bytes read | Of the files | GET | HEAD | LIST | COPY |");
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  private static org.apache.hadoop.fs.Path key(String name) {
    return new org.apache.hadoop.fs.Path(BUCKET + "/" + name);
  }

  private static Map<String, Long> counters() {
    return IOStatisticsSupport.snapshotIOStatistics(IOStatisticsSupport.retrieveIOStatistics(s3))
        .counters();
  }

  /** The bytes include those that the client asked the server for and then threw away. */
  private static Traffic measure(String step, long size, Runnable work) {
    Map<String, Long> before = counters();
    work.run();
    Map<String, Long> after = counters();
    ToLongFunction<String> count = name -> after.get(name) - before.get(name);
    Traffic traffic =
        new Traffic(
            count.applyAsLong("stream_read_total_bytes")
                + count.applyAsLong("stream_read_bytes_discarded_in_abort"),
            count.applyAsLong("action_http_get_request"),
            count.applyAsLong("object_metadata_request"),
            count.applyAsLong("object_list_request"),
            count.applyAsLong("object_copy_requests"));
    System.out.printf(
        "| %s | %,d | %.1f%% | %,d | %d | %d | %d |%n",
        step,
        traffic.bytes,
        100.0 * traffic.bytes / size,
        traffic.gets,
        traffic.heads,
        traffic.lists,
        traffic.copies);
    return traffic;
  }

  /** Copies a folder into the bucket, and returns the size of its files. */
  private long upload(String name) throws IOException {
    long size = 0;
    for (String relative : names(folder.resolve(name))) {
      Path file = folder.resolve(name).resolve(relative);
      if (Files.isRegularFile(file)) {
        try (var out = s3.create(key(name + "/" + relative))) {
          size += Files.copy(file, out);
        }
      }
    }
    return size;
  }

  private static String column(int entity) {
    return "/e" + entity + ":Scalars:scalars";
  }

  /** Writes recordings in which each entity has its frame's number as its value, at every frame. */
  private void writeFleet(String name, int frames, int chunkRows, boolean byEntity)
      throws IOException {
    int steps = frames / chunkRows;
    List<Chunk> chunks = new ArrayList<>();
    for (int i = 0; i < ENTITIES * steps; i++) {
      // An SDK writes the entities of one moment in no particular order.
      int entity = byEntity ? i / steps : i * 3 % ENTITIES;
      long from = (long) chunkRows * (byEntity ? i % steps : i / ENTITIES);
      chunks.add(scalars("/e" + entity, from, from + chunkRows));
    }
    for (int i = 0; i < RECORDINGS; i++) {
      write(name + "/r" + i + ".rrd", "r" + i, true, chunks);
    }
  }

  /** Checks that each recording has each frame of the range once, with the right values. */
  private static void checkRows(Dataset<Row> data, int recordings, long from, long to) {
    List<Row> rows = data.collectAsList();
    List<String> values = Stream.of(data.columns()).filter(name -> name.startsWith("/")).toList();
    Predicate<Row> isRight =
        row -> {
          long frame = row.<Long>getAs("frame");
          return from <= frame
              && frame < to
              && values.stream()
                  .allMatch(
                      name -> row.getList(row.fieldIndex(name)).equals(List.of((double) frame)));
        };
    assertThat(values).isNotEmpty();
    assertThat(rows).hasSize((int) (recordings * (to - from))).allMatch(isRight);
    assertThat(
            rows.stream()
                .map(row -> row.getAs("recording_id") + " " + row.getAs("frame"))
                .distinct()
                .count())
        .isEqualTo(rows.size());
  }

  @ParameterizedTest
  @CsvSource({"optimized, 4000, true", "batched, 4000, false", "small-chunks, 100, false"})
  void queriesReadOnlyWhatTheyNeed(String name, int chunkRows, boolean byEntity)
      throws IOException {
    int frames = 80_000;
    writeFleet(name, frames, chunkRows, byEntity);
    long size = upload(name);
    long chunks = (long) RECORDINGS * ENTITIES * frames / chunkRows;
    System.out.printf("| %s: %d files, %,d chunks, %,d bytes |%n", name, RECORDINGS, chunks, size);

    AtomicReference<Dataset<Row>> loaded = new AtomicReference<>();
    Traffic planning = measure("load", size, () -> loaded.set(load(key(name), "index=frame")));
    Dataset<Row> data = loaded.get();
    assertThat(data.columns()).hasSize(3 + ENTITIES);
    Traffic all = measure("everything", size, () -> checkRows(data, RECORDINGS, 0, frames));
    Dataset<Row> oneColumn = data.select("recording_id", "frame", column(5));
    Traffic column =
        measure("1 column of 8", size, () -> checkRows(oneColumn, RECORDINGS, 0, frames));
    Dataset<Row> someFrames = data.where("frame between 40000 and 43999");
    Traffic range =
        measure("5% of the frames", size, () -> checkRows(someFrames, RECORDINGS, 40_000, 44_000));
    Dataset<Row> oneRecording = data.where("recording_id = 'r2'");
    Traffic recording =
        measure("1 recording of 4", size, () -> checkRows(oneRecording, 1, 0, frames));

    assertThat(planning.bytes).isBetween(1L, size / 10);
    assertThat(planning.gets).isLessThanOrEqualTo(4L * RECORDINGS);
    assertThat(planning.heads + planning.lists).isLessThanOrEqualTo(3);
    assertThat(all.bytes).isBetween(size * 9 / 10, size * 12 / 10);
    assertThat(all.gets).isLessThan(size / 100_000);
    assertThat(all.heads + all.lists).isZero();
    assertThat(range.bytes).isBetween(size / 25, size / 5);
    assertThat(recording.bytes).isBetween(size / 5, size * 3 / 10);
    // Skipping small chunks that lie between wanted ones would cost a request for each.
    assertThat(column.bytes).isBetween(size / 10, chunkRows > 100 ? size / 4 : all.bytes);
    assertThat(column.gets).isLessThan(size / 100_000);
  }

  @Test
  void aSelfJoinReadsOnce() throws IOException {
    writeFleet("joined", 20_000, 4000, true);
    long size = upload("joined");
    Dataset<Row> data = load(key("joined"), "index=frame");
    Dataset<Row> joined = data.hint("merge").join(data, new String[] {"recording_id", "frame"});
    Traffic traffic =
        measure(
            "a join of a table with itself",
            size,
            () -> assertThat(joined.collectAsList()).hasSize(RECORDINGS * 20_000));
    assertThat(traffic.bytes).isBetween(size * 9 / 10, size * 12 / 10);
  }

  private static List<String> objectsIn(String name) throws IOException {
    return Stream.of(s3.listStatus(key(name))).map(file -> file.getPath().getName()).toList();
  }

  @Test
  void savesInEveryMode() throws Exception {
    writeFleet("source", 20_000, 4000, true);
    long size = upload("source");
    Dataset<Row> data = load(key("source"), "index=frame");
    String out = key("saved").toString();
    Traffic saving = measure("read and save", size, () -> data.write().format("rrd").save(out));
    assertThat(saving.copies).isEqualTo(RECORDINGS);
    assertThat(objectsIn("saved")).containsExactly("r0.rrd", "r1.rrd", "r2.rrd", "r3.rrd");
    checkRows(load(out, "index=frame"), RECORDINGS, 0, 20_000);
    Path copy = folder.resolve("copy.rrd");
    try (var in = s3.open(key("saved/r1.rrd"))) {
      Files.copy(in, copy);
    }
    run(MILLRACE, "verify", copy);
    assertThat(query(List.of(copy), "index=frame"))
        .isEqualTo(query(List.of(folder.resolve("source/r1.rrd")), "index=frame"));

    assertThatThrownBy(() -> data.write().format("rrd").save(out))
        .hasMessageContaining("exists already");
    data.limit(1).write().format("rrd").mode("ignore").save(out);
    assertThat(objectsIn("saved")).hasSize(RECORDINGS);
    load(out, "index=frame").where("frame < 10").write().format("rrd").mode("overwrite").save(out);
    checkRows(load(out, "index=frame"), RECORDINGS, 0, 10);
    data.where("frame between 10 and 19").write().format("rrd").mode("append").save(out);
    checkRows(load(out + "/r*.rrd", "index=frame"), RECORDINGS, 0, 20);

    Dataset<Row> bad = data.withColumn("frame", functions.expr("nullif(frame, 19999)"));
    assertThatThrownBy(
            () -> bad.write().format("rrd").option("index", "frame").mode("overwrite").save(out))
        .hasStackTraceContaining("column 'frame' has no time");
    checkRows(load(out, "index=frame"), RECORDINGS, 0, 20);
  }

  @Test
  void aCopyOfADataDirectoryIsRead() throws Exception {
    writeFleet("sent", 20_000, 4000, false);
    try (RunningHub hub = new RunningHub(folder.resolve("hub"))) {
      for (int i = 0; i < RECORDINGS; i++) {
        run(MILLRACE, "send", "--to", hub.url, folder.resolve("sent/r" + i + ".rrd"));
      }
    }
    long size = upload("hub");
    Dataset<Row> data = load(key("hub"), "index=frame");
    measure("a data directory", size, () -> checkRows(data, RECORDINGS, 0, 20_000));
    Traffic one =
        measure(
            "1 recording of its 4",
            size,
            () -> checkRows(data.where("recording_id = 'r1'"), 1, 0, 20_000));
    assertThat(one.bytes).isBetween(1L, size * 6 / 10);
  }

  @Test
  void anObjectThatIsDeletedAfterLoadIsNamedOrIgnored() throws IOException {
    writeFleet("deleted", 100, 100, true);
    upload("deleted");
    Dataset<Row> strict = load(key("deleted"), "index=frame");
    Dataset<Row> lenient = load(key("deleted"), "index=frame", "ignoreMissingFiles");
    s3.delete(key("deleted/r2.rrd"), false);
    assertThatThrownBy(strict::collectAsList).hasMessageContaining("r2.rrd: it has gone");
    checkRows(lenient, RECORDINGS - 1, 0, 100);
  }
}

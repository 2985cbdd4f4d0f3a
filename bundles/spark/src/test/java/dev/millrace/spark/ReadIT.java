package dev.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.TypeKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class ReadIT extends WithSpark {
  private static List<String> counts(Dataset<Row> data) {
    return data.groupBy("recording_id").count().orderBy("recording_id").collectAsList().stream()
        .map(Row::toString)
        .toList();
  }

  @Test
  void filesGlobsAndDirectoriesAreFound() throws IOException {
    write("day 1/a[1].rrd", "a", true, List.of(scalars("/x", 0, 10)));
    write("day 2/deep/b.RRD", "b", false, List.of(scalars("/x", 0, 20)));
    write("_hidden/c.rrd", "c", true, List.of(scalars("/x", 0, 30)));
    Files.writeString(folder.resolve("day 1/manifest.json"), "another program's");
    assertThat(counts(load(folder, "index=frame"))).containsExactly("[a,10]", "[b,20]");
    assertThat(counts(load(folder + "/day ?/*", "index=frame", "recording=tests/b")))
        .containsExactly("[b,20]");
    assertThat(
            counts(
                SPARK
                    .read()
                    .format("rrd")
                    .option("index", "frame")
                    .load(folder + "/day 1/a[1].rrd", folder + "/day 1")))
        .containsExactly("[a,10]");
    SPARK.sql(
        "create or replace temporary view runs using rrd options (path '%s', index 'frame', flat 'true')"
            .formatted(folder));
    assertThat(SPARK.sql("select sum(`/x:Scalars:scalars`) from runs").first().getDouble(0))
        .isEqualTo(45 + 190);
  }

  @Test
  void aKilledHubsDirectoryIsReadWithoutWhatItDropped() throws Exception {
    Path data = folder.resolve("data");
    try (RunningHub hub = new RunningHub(data)) {
      String url = hub.url;
      run(
          MILLRACE,
          "send",
          "--to",
          url,
          write(
              "a.rrd",
              "a",
              true,
              LongStream.range(0, 40)
                  .mapToObj(i -> scalars("/x", 4000 * i, 4000 * i + 4000))
                  .toList()),
          write("b.rrd", "b", true, List.of(scalars("/x", 0, 5))));
      // The drop makes the hub replace the segments that this job was planned on.
      Dataset<Row> planned = load(data, "index=frame", "recording=a");
      Set<String> before = Set.copyOf(names(data));
      run(MILLRACE, "drop", url, "b", "--data-dir", data);
      for (int i = 0; i < 900 && names(data).containsAll(before); i++) {
        Thread.sleep(50);
      }
      assertThat(before).anyMatch(name -> Files.notExists(data.resolve(name)));
      assertThat(counts(planned)).containsExactly("[a,160000]");
      run(MILLRACE, "send", "--to", url, write("c.rrd", "c", true, List.of(scalars("/x", 0, 7))));
    }
    assertThat(names(data)).filteredOn(name -> name.endsWith(".rrd")).hasSizeGreaterThan(1);
    assertThat(counts(load(data, "index=frame"))).containsExactly("[a,160000]", "[c,7]");
    assertThatThrownBy(
            () -> SPARK.range(1).write().format("rrd").mode("overwrite").save(data.toString()))
        .hasMessageContaining("a hub's data directory");
  }

  @Test
  void schemasMergeAndAConflictNamesBothFiles() throws IOException {
    write(
        "a.rrd",
        "a",
        true,
        List.of(
            one("/x", FRAME, 1, component("v", TypeKind.INT32), 1),
            one("/x", FRAME, 2, component("v", TypeKind.FLOAT32), 2.5),
            one("/X", FRAME, 1, component("v", TypeKind.NULL), new Object[] {null})));
    write(
        "b.rrd",
        "b",
        true,
        List.of(
            one("/x", FRAME, 1, component("v", TypeKind.FLOAT64), 0.5),
            one("/y", FRAME, 1, component("on", TypeKind.BOOL), true)));
    Dataset<Row> data = load(folder, "index=frame", "flat");
    assertThat(data.columns()).hasSize(6).contains("/y:on");
    assertThat(data.collectAsList())
        .extracting(row -> row.mkString(" ").replace(" null", ""))
        .containsExactly("tests a 1 1.0", "tests a 2 2.5", "tests b 1 0.5 true");

    write("c.rrd", "c", true, List.of(one("/y", FRAME, 1, component("on", TypeKind.UTF8), "yes")));
    assertThatThrownBy(() -> load(folder, "index=frame"))
        .hasMessageContainingAll("column '/y:on' is boolean in", "b.rrd, and string in", "c.rrd");
    assertThat(load(folder, "index=frame", "select=frame,/x:v").count()).isEqualTo(4);
    write("c.rrd", "c", true, List.of(one("/y", Timeline.duration("frame"), 1, VALUE, 1.0)));
    assertThatThrownBy(() -> load(folder, "index=frame", "nanos"))
        .hasMessageContainingAll("'frame' is a sequence in", "a duration in", "c.rrd");
  }

  @Test
  void aDamagedFileIsNamedOrIgnored() throws IOException {
    write("good.rrd", "good", true, List.of(scalars("/x", 0, 10)));
    Path junk = Files.writeString(folder.resolve("junk.rrd"), "this is no recording at all");
    assertThatThrownBy(() -> load(folder, "index=frame"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("junk.rrd");
    assertThat(counts(load(folder, "index=frame", "ignoreCorruptFiles")))
        .containsExactly("[good,10]");
    Files.delete(junk);

    Path hurt =
        write("hurt.rrd", "hurt", true, List.of(scalars("/x", 0, 1000), scalars("/x", 1000, 1005)));
    byte[] bytes = Files.readAllBytes(hurt);
    Arrays.fill(bytes, 300, 3000, (byte) 0xff);
    Files.write(hurt, bytes);
    Dataset<Row> data = load(folder, "index=frame");
    assertThatThrownBy(data::collectAsList).hasMessageContaining("hurt.rrd: at byte");
    SPARK.conf().set("spark.sql.files.ignoreCorruptFiles", true);
    try {
      assertThat(counts(load(folder, "index=frame"))).containsExactly("[good,10]", "[hurt,5]");
    } finally {
      SPARK.conf().unset("spark.sql.files.ignoreCorruptFiles");
    }
    Dataset<Row> lenient = load(folder, "index=frame", "ignoreMissingFiles");
    Files.delete(hurt);
    assertThatThrownBy(data::collectAsList).hasMessageContaining("hurt.rrd: it has gone");
    assertThat(counts(lenient)).containsExactly("[good,10]");
  }

  @Test
  void wrongOptionsAreExplained() throws IOException {
    write("a.rrd", "a", true, List.of(scalars("/x", 0, 10), one("/x", FRAME, 11, VALUE, 1.0, 2.0)));
    Map.of(
            "idnex=frame",
            "unknown option 'idnex'",
            "index=time",
            "frame",
            "flat",
            "give the option index",
            "index=frame from=x",
            "timeline 'frame'",
            "index=frame not-null=/y:z",
            "/x:Scalars:scalars",
            "index=frame recording=b",
            "no recording 'b'")
        .forEach(
            (options, message) ->
                assertThatThrownBy(() -> load(folder, options.split(" ")))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(message));
    assertThatThrownBy(() -> load(folder + "/none", "static"))
        .hasMessageContaining("none: no such file");
    assertThatThrownBy(() -> load(folder, "index=frame", "flat").collectAsList())
        .hasMessageContaining("name it in the option lists");
    assertThat(lines(load(folder, "index=frame", "flat", "lists=/x:Scalars:scalars", "from=11")))
        .containsExactly("{/x:Scalars:scalars=[1.0, 2.0], frame=11}");
  }

  @Test
  void timesAreSparksOwnAndFilterToTheMicrosecond() throws IOException {
    Timeline time = Timeline.timestamp("t");
    write(
        "a.rrd",
        "a",
        true,
        LongStream.of(-1, 999, 1000, 1999, 2000)
            .mapToObj(nanos -> one("/x", time, nanos, VALUE, (double) nanos))
            .toList());
    Dataset<Row> data = load(folder, "index=t", "flat");
    assertThat(lines(data.where("t = timestamp '1970-01-01 00:00:00.000001'")))
        .containsExactly(
            "{/x:Scalars:scalars=1000.0, t=1970-01-01T00:00:00.000001Z}",
            "{/x:Scalars:scalars=1999.0, t=1970-01-01T00:00:00.000001Z}");
    assertThat(data.where("t < timestamp '1970-01-01'").count()).isEqualTo(1);
  }

  @SuppressWarnings("deprecation") // its successor does not add up the threads
  private static long bytesRead(Runnable work) {
    FileSystem.clearStatistics();
    work.run();
    return FileSystem.getAllStatistics().stream()
        .mapToLong(FileSystem.Statistics::getBytesRead)
        .sum();
  }

  @Test
  void planningReadsFootersAndQueriesOnlyWhatTheyNeed() throws IOException {
    long all = 0;
    for (int recording = 0; recording < 4; recording++) {
      all +=
          Files.size(
              write(
                  recording + ".rrd",
                  "r" + recording,
                  true,
                  IntStream.range(0, 40)
                      .mapToObj(i -> scalars("/e" + i % 4, i / 4 * 2000L, i / 4 * 2000L + 2000))
                      .toList()));
    }
    List<Dataset<Row>> loaded = new ArrayList<>();
    assertThat(bytesRead(() -> loaded.add(load(folder, "index=frame")))).isBetween(1L, all / 50);
    Dataset<Row> data = loaded.get(0);
    assertThat(bytesRead(data::collectAsList)).isBetween(all * 9 / 10, all * 11 / 10);
    assertThat(bytesRead(() -> data.select("frame", "/e1:Scalars:scalars").collectAsList()))
        .isLessThan(all * 3 / 10);
    assertThat(bytesRead(() -> data.where("frame >= 2000 and frame <= 3999").collectAsList()))
        .isLessThan(all * 13 / 100);
    assertThat(bytesRead(() -> data.where("recording_id = 'r2'").collectAsList()))
        .isLessThan(all * 3 / 10);
    assertThat(data.queryExecution().executedPlan().toString()).contains("ColumnarToRow");
  }

  @Test
  void staticDataCountsInAScansSize() throws IOException {
    write(
        "a.rrd",
        "a",
        true,
        List.of(
            Chunk.builder(EntityPath.parse("/map"))
                .add(
                    dev.millrace.chunk.Row.builder()
                        .with(
                            component("text", TypeKind.UTF8),
                            new Random(1)
                                .ints(1_000_000, 'a', 'z')
                                .mapToObj(Character::toString)
                                .collect(Collectors.joining()))
                        .build())
                .build()));
    assertThat(
            load(folder, "static")
                .queryExecution()
                .optimizedPlan()
                .stats()
                .sizeInBytes()
                .longValue())
        .isBetween(500_000L, 1_200_000L);
  }

  @Test
  void aScanKnowsItsSizeAndEqualScansAreReadOnce() throws IOException {
    write("a.rrd", "a", true, List.of(scalars("/x", 0, 1000)));
    Dataset<Row> data = load(folder, "index=frame");
    assertThat(data.queryExecution().optimizedPlan().stats().sizeInBytes().longValue())
        .isBetween(1000L, 10_000_000L);
    assertThat(
            data.where("frame < 5")
                .queryExecution()
                .sparkPlan()
                .sameResult(data.where("frame < 5").queryExecution().sparkPlan()))
        .isTrue();
    assertThat(data.where("frame < 5").union(data.where("frame < 7")).count()).isEqualTo(12);

    // Without statistics, Spark would take the table for a huge one, and sort both sides.
    Dataset<Row> self = data.join(data, "frame");
    assertThat(self.queryExecution().sparkPlan().toString()).contains("BroadcastHashJoin");
    Dataset<Row> merged = data.hint("merge").join(data, "frame");
    long once = bytesRead(data::collectAsList);
    assertThat(bytesRead(() -> assertThat(merged.collectAsList()).hasSize(1000))).isEqualTo(once);
    assertThat(merged.queryExecution().executedPlan().toString()).contains("ReusedExchange");
  }
}

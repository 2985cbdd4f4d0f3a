package dev.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkBuilder;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.TypeKind;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteIT extends WithSpark {
  private static final String RERUN = System.getProperty("rerun", "");

  /** By Rerun too, where the property "rerun" names its prefix. */
  private static void verify(Path directory) throws Exception {
    for (String name : names(directory)) {
      run(MILLRACE, "verify", directory.resolve(name));
      if (!RERUN.isEmpty()) {
        run(RERUN + "/bin/rerun", "rrd", "verify", directory.resolve(name));
      }
    }
  }

  private static Dataset<Row> table(int rows) {
    return SPARK
        .range(0, rows, 1, 3)
        .selectExpr(
            "element_at(array('a', 'A', '../_b'), int(id % 3) + 1) recording_id",
            "id div 3 step", "id * 0.5d speed");
  }

  @Test
  void eachRecordingGetsAFileAndTheSaveModesHold() throws Exception {
    Path out = folder.resolve("out");
    table(30_000)
        .write()
        .format("rrd")
        .option("index", "step")
        .option("entity", "/car")
        .option("scalars", true)
        .save(out.toString());
    assertThat(names(out))
        .map(name -> name.toLowerCase(Locale.ROOT))
        .containsExactlyInAnyOrder("a.rrd", "a-2.rrd", "r..__b.rrd");
    verify(out);
    assertThat(
            query(List.of(out.resolve("r..__b.rrd")), "recording=out/../_b", "index=step", "flat"))
        .hasSize(10_000)
        .startsWith("{/car/speed:Scalars:scalars=1.0, step=0}");

    assertThatThrownBy(() -> table(1).write().format("rrd").save(out.toString()))
        .hasMessageContaining("exists already");
    table(1).write().format("rrd").mode("ignore").save(out.toString());
    assertThat(names(out)).hasSize(3);
    table(1).write().format("rrd").mode("append").save(out.toString());
    assertThat(names(out)).hasSize(4);
    load(out, "index=step")
        .where("step < 5")
        .drop("row_index", "/out:step", "/out:speed")
        .write()
        .format("rrd")
        .mode("overwrite")
        .save(out.toString());
    assertThat(load(out, "index=step").count()).isEqualTo(15);
    assertThatThrownBy(
            () -> table(1).write().format("rrd").option("index", "stpe").save(folder + "/no"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("stpe");
  }

  @Test
  void sparksOwnTypesAreWritten() throws Exception {
    Path out = folder.resolve("out");
    SPARK
        .sql(
            "select timestamp '2025-01-02 03:04:05.000006' t, 1y a, 2s b, 3 c, 1.5f d, -1.25 e, 'x' f, x'00ff' g, date '2025-01-02' h, interval 2 seconds i, array(1, null) j, map('k', 1) k, named_struct('n', array('y'), 'm', int(null)) l, true m")
        .write()
        .format("rrd")
        .option("index", "t")
        .option("recording", "app/one")
        .save(out.toString());
    verify(out);
    assertThat(load(out, "index=t", "flat").toJSON().first())
        .isEqualTo(
            """
        {"application_id":"app","recording_id":"one","t":"2025-01-02T03:04:05.000Z","/out:a":1,"/out:b":2,"/out:c":3,"/out:d":1.5,"/out:e":-1.25,"/out:f":"x","/out:g":"AP8=","/out:h":"2025-01-02","/out:i":"INTERVAL '0 00:00:02' DAY TO SECOND","/out:j":[1,null],"/out:k":[{"key":"k","value":1}],"/out:l":{"n":["y"]},"/out:m":true}""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "archetypes",
        "tensors",
        "arrow-types",
        "arrow-view-types",
        "unusual-paths",
        "static-overwrites"
      })
  void whatWasReadIsWrittenAsItWas(String name) throws Exception {
    Path fixture = Path.of("../../itests/fixtures", name + ".rrd").toAbsolutePath().normalize();
    Path out = folder.resolve("out");
    load(fixture, "index=log_tick", "nanos", "all-rows").write().format("rrd").save(out.toString());
    verify(out);
    assertThat(query(List.of(out.resolve(names(out).get(0))), "index=log_tick"))
        .isNotEmpty()
        .isEqualTo(query(List.of(fixture), "index=log_tick"));
  }

  @Test
  void changedDataframesKeepTheirValuesAndOrder() throws Exception {
    write(
        "in/a.rrd",
        "a",
        true,
        List.of(
            one("/x", FRAME, 1, component("v", TypeKind.UINT8), 1),
            Chunk.builder(EntityPath.parse("/k"))
                .add(dev.millrace.chunk.Row.builder().with(VALUE, 7.0).build())
                .build()));
    ChunkBuilder countdown = Chunk.builder(EntityPath.parse("/x"));
    IntStream.range(0, 3)
        .forEach(
            i ->
                countdown.add(
                    dev.millrace.chunk.Row.builder()
                        .at(FRAME, 1)
                        .at(Timeline.sequence("a"), -i)
                        .with(component("v", TypeKind.INT16), -i)
                        .build()));
    write("in/12:00.rrd", "b", true, List.of(countdown.build()));
    Dataset<Row> data = load(folder + "/in/*.rrd", "index=frame", "all-rows", "flat");
    data.withColumn("frame", functions.expr("frame + 10"))
        .write()
        .format("rrd")
        .option("index", "frame")
        .save(folder + "/out");
    assertThat(lines(load(folder + "/out", "index=frame")))
        .containsExactly(
            "{/k:Scalars:scalars=[7.0], /x:v=[1], frame=11}", "{/x:v=[-2], a=-2, frame=11}");

    assertThatThrownBy(
            () ->
                data.select("frame", "/x:v", "/x:v").write().format("rrd").save(folder + "/twice"))
        .hasMessageContaining("two columns are called '/x:v'");
    Dataset<Row> fixed = data.where("recording_id = 'a'").select("frame", "/k:Scalars:scalars");
    assertThatThrownBy(
            () ->
                fixed
                    .union(SPARK.sql("select 2L, 8d"))
                    .write()
                    .format("rrd")
                    .save(folder + "/varied"))
        .hasStackTraceContaining("was read as static data");

    SPARK.sql(
        "create table kept using rrd options (path '%s/out', index 'frame')".formatted(folder));
    assertThat(SPARK.sql("select * from kept").count()).isEqualTo(2);
  }

  @Test
  void aTaskThatFailsLeavesNothing() throws Exception {
    Path out = folder.resolve("out");
    table(3).write().format("rrd").save(out.toString());
    List<String> before = names(out);
    Dataset<Row> bad = table(30_000).withColumn("step", functions.expr("nullif(step, 9999)"));
    assertThatThrownBy(
            () ->
                bad.write()
                    .format("rrd")
                    .option("index", "step")
                    .mode("overwrite")
                    .save(out.toString()))
        .hasStackTraceContaining("column 'step' has no time");
    // Spark reports a failure before the job's other tasks have ended.
    for (int i = 0; i < 900 && !names(out).equals(before); i++) {
      Thread.sleep(50);
    }
    assertThat(names(out)).isEqualTo(before);
  }

  @Test
  void aTaskThatIsTriedAgainWritesEachRowOnce() throws Exception {
    Path out = folder.resolve("out");
    table(30_000)
        .write()
        .format("rrd")
        .option("fs.flaky.impl", FailsOnce.class.getName())
        .option("index", "step")
        .save("flaky://" + out);
    assertThat(FailsOnce.FAILURES.get()).isPositive();
    assertThat(names(out)).hasSize(3);
    verify(out);
    assertThat(load(out, "index=step", "all-rows").count()).isEqualTo(30_000);
  }

  @Test
  void anOverwriteWhoseRenameFailsKeepsTheNewFiles() throws Exception {
    Path out = folder.resolve("out");
    table(3).write().format("rrd").save(out.toString());
    assertThatThrownBy(
            () ->
                table(30)
                    .write()
                    .format("rrd")
                    .option("fs.stuck.impl", CannotRename.class.getName())
                    .option("index", "step")
                    .mode("overwrite")
                    .save("stuck://" + out))
        .hasStackTraceContaining("the recordings that were not moved are kept in");
    assertThat(load(out.resolve(names(out).get(0)) + "/*/*.part", "index=step").count())
        .isEqualTo(30);
  }

  /** A file system on which every rename fails, as a copy within an object store may. */
  public static final class CannotRename extends org.apache.hadoop.fs.RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("stuck:///");
    }

    @Override
    public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to) {
      return false;
    }
  }

  /**
   * Another of Hadoop's file systems, which breaks in the middle of a file in each task's first
   * attempt.
   */
  public static final class FailsOnce extends org.apache.hadoop.fs.RawLocalFileSystem {
    static final AtomicInteger FAILURES = new AtomicInteger();

    @Override
    public URI getUri() {
      return URI.create("flaky:///");
    }

    @Override
    protected OutputStream createOutputStreamWithMode(
        org.apache.hadoop.fs.Path file,
        boolean append,
        org.apache.hadoop.fs.permission.FsPermission permission)
        throws IOException {
      return new java.io.FilterOutputStream(
          super.createOutputStreamWithMode(file, append, permission)) {
        private long written;

        @Override
        public void write(byte[] bytes, int at, int length) throws IOException {
          written += length;
          if (written > 50_000 && TaskContext.get().attemptNumber() == 0) {
            FAILURES.incrementAndGet();
            throw new IOException("the disk has gone");
          }
          out.write(bytes, at, length);
        }
      };
    }
  }
}

package dev.millrace.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Millrace reads a folder of Parquet files as Spark writes it. */
class SparksParquetIT extends WithSpark {
  @Test
  void partitionsWithHadoopsLz4AreOneTable() throws Exception {
    Path parts = folder.resolve("log");
    Dataset<Row> written =
        SPARK
            .range(0, 30_000, 1, 2)
            .selectExpr(
                "id AS step",
                "if(id % 7 = 0, null, id / 4) AS level",
                "cast(id % 300 - 150 AS int) AS code",
                "cast(id % 3 AS float) AS phase",
                "concat('row ', id) AS note",
                "id % 2 AS robot");
    written
        .write()
        .option("compression", "lz4")
        .option("parquet.page.size", 4096)
        .partitionBy("robot")
        .parquet(parts.toString());
    Path recording = folder.resolve("log.rrd");
    run(MILLRACE, "convert", parts, "--index", "step", "-o", recording);
    Dataset<Row> read =
        load(recording, "index=step", "flat")
            .selectExpr(
                "step",
                "`/log:level`",
                "`/log:code`",
                "`/log:phase`",
                "`/log:note`",
                "`/log:robot`");
    assertThat(read.orderBy("step").collectAsList())
        .isEqualTo(written.orderBy("step").collectAsList());
  }

  @Test
  void binaryBecomesAnImage() throws Exception {
    Path frames = folder.resolve("frames");
    SPARK.sql("SELECT 1L AS step, X'FFD8FF' AS jpeg").write().parquet(frames.toString());
    assertThat(
            new String(
                run(
                    MILLRACE,
                    "query",
                    frames,
                    "--index",
                    "step",
                    "--map",
                    "jpeg=/camera:EncodedImage:blob",
                    "--format",
                    "jsonl"),
                UTF_8))
        .contains("/camera:EncodedImage:blob", "255,216,255");
  }
}

package dev.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkBuilder;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random recordings, spread over files and cut into many splits. */
class SameAsQueryIT extends WithSpark {
  private static final List<String> ENTITIES = List.of("/a", "/a/b", "/c", "/d");
  private static final List<ComponentSpec> COMPONENTS =
      List.of(VALUE, Archetypes.TEXT_LOG.field("text"));
  private static final String WANTED = "/a/b:Scalars:scalars";

  /** Static data and Clears come and go with the seed, and the second file has no footer. */
  private List<Path> writeRecording(int seed) throws IOException {
    Random random = new Random(seed);
    List<Path> files = new ArrayList<>();
    for (int file = 0; file < 4; file++) {
      List<Chunk> chunks = new ArrayList<>();
      for (int start = 100 * file; start < 100 * file + 100; start += 20) {
        for (String entity : ENTITIES) {
          chunks.add(chunk(entity, start + random.nextInt(4), random, seed % 2 == 0));
        }
      }
      chunks.add(chunks.get(random.nextInt(chunks.size())));
      if (file == 2 && seed % 3 == 0) {
        chunks.add(
            Chunk.builder(EntityPath.parse("/c"))
                .add(dev.millrace.chunk.Row.builder().with(VALUE, -1.0).build())
                .build());
        chunks.add(
            Chunk.builder(EntityPath.parse("/fixed"))
                .add(dev.millrace.chunk.Row.builder().with(VALUE, -2.0).build())
                .build());
      }
      files.add(write("part-" + file + ".rrd", "one", file != 1, chunks));
    }
    return files;
  }

  private static Chunk chunk(String entity, int start, Random random, boolean clears) {
    ChunkBuilder chunk = Chunk.builder(EntityPath.parse(entity));
    boolean dense = random.nextBoolean();
    int rows = dense ? 20 : 1 + random.nextInt(random.nextBoolean() ? 4 : 30);
    for (int i = 0; i < rows; i++) {
      dev.millrace.chunk.Row.Builder row =
          dev.millrace.chunk.Row.builder()
              .at(FRAME, start + (dense ? i : random.nextInt(22)))
              .at(Timeline.duration("clock"), random.nextInt(1_000_000));
      int which = random.nextInt(2);
      if (clears && random.nextInt(40) == 0) {
        row.with(Archetypes.CLEAR.field("is_recursive"), random.nextBoolean());
      } else {
        row.with(
            COMPONENTS.get(which),
            which == 0 ? (Object) random.nextDouble() : "line " + random.nextInt(1000));
      }
      chunk.add(row.build());
    }
    return chunk.build();
  }

  static Stream<Arguments> cases() {
    List<String> options =
        List.of(
            "index=frame",
            "index=frame fill-latest-at",
            "index=frame all-rows from=30 to=333",
            "index=frame long",
            "index=frame long fill-latest-at from=95 contents=/a/**",
            "index=frame at=-5,120,399,1000 fill-latest-at",
            "index=clock contents=/a/b fill-latest-at",
            "index=frame not-null=/d:TextLog:text");
    return IntStream.range(0, 2 * options.size())
        .mapToObj(
            i -> Arguments.of(i < options.size() ? 6 * i : i | 1, options.get(i % options.size())));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void rowsAreThoseOfQueryWhateverIsPushedDown(int seed, String given) throws Exception {
    List<String> expected = query(writeRecording(seed), given.split(" "));
    SPARK.conf().set("spark.sql.files.maxPartitionBytes", 9000);
    Dataset<Row> data = load(folder, (given + " nanos").split(" "));
    assertThat(lines(data)).isNotEmpty().isEqualTo(expected);
    if (given.startsWith("index=frame") && !given.contains("at=")) {
      assertThat(data.javaRDD().getNumPartitions()).isGreaterThan(3);
    }

    Dataset<Row> whole = SPARK.createDataFrame(data.collectAsList(), data.schema());
    String column = given.contains("long") ? "Scalars:scalars" : WANTED;
    List<UnaryOperator<Dataset<Row>>> narrowings =
        List.of(
            rows -> rows.select("frame", column),
            rows -> rows.select("frame"),
            rows -> rows.where("frame between 141 and 262").select("frame", "clock", column),
            rows ->
                rows.where(functions.col(column).isNotNull())
                    .where("frame > 205 or frame = 150")
                    .select("frame", column),
            rows ->
                rows.where(
                        given.contains("long")
                            ? "entity in ('/a/b', '/d') or entity like '/fi%'"
                            : "not recording_id > 'p'")
                    .where("frame < 90"));
    for (UnaryOperator<Dataset<Row>> narrowing : narrowings) {
      assertThat(lines(narrowing.apply(data))).isEqualTo(lines(narrowing.apply(whole)));
    }
  }

  @Test
  void andSoAreStaticDataAndFlatColumns() throws Exception {
    List<Path> files = writeRecording(3);
    assertThat(lines(load(folder, "static"))).isEqualTo(query(files, "static"));
    assertThat(lines(load(folder, "static", "long")))
        .hasSize(2)
        .isEqualTo(query(files, "static", "long"));
    assertThat(lines(load(folder, "index=frame", "flat", "select=frame," + WANTED)))
        .isEqualTo(query(files, "index=frame", "flat", "select=frame," + WANTED));
  }
}

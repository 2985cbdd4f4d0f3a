package dev.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.Table;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkBuilder;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.ipc.ArrowIpcReader;
import dev.millrace.rrd.RrdWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import scala.jdk.javaapi.CollectionConverters;

/** Spark in local mode, with the shaded jar, and the built distribution to compare with. */
abstract class WithSpark {
  static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2,2]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.ui.enabled", false)
          .config("spark.sql.warehouse.dir", "target/warehouse")
          .config("spark.sql.shuffle.partitions", 2)
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.datetime.java8API.enabled", true)
          .getOrCreate();
  static final Path MILLRACE =
      Path.of("../../launcher/target/millrace/bin/millrace").toAbsolutePath();
  static final Timeline FRAME = Timeline.sequence("frame");
  static final ComponentSpec VALUE = Archetypes.SCALARS.field("scalars");

  @TempDir Path folder;

  @AfterEach
  void restoreSplitSize() {
    SPARK.conf().unset("spark.sql.files.maxPartitionBytes");
  }

  /** Each option is NAME or NAME=VALUE. */
  static Dataset<Row> load(Object path, String... options) {
    DataFrameReader reader = SPARK.read().format("rrd");
    for (String option : options) {
      String[] parts = option.split("=", 2);
      reader.option(parts[0], parts.length > 1 ? parts[1] : "true");
    }
    return reader.load(path.toString());
  }

  static byte[] run(Object... command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(Stream.of(command).map(Object::toString).toList());
    Path errors = Files.createTempFile("millrace-test", ".err");
    builder
        .redirectError(errors.toFile())
        .environment()
        .put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.start();
    byte[] output = process.getInputStream().readAllBytes();
    assertThat(process.waitFor())
        .as("%s: %s", builder.command(), Files.readString(errors))
        .isZero();
    Files.delete(errors);
    return output;
  }

  /**
   * What {@code millrace query} answers, as a line for each row with the cells that are not null.
   */
  static List<String> query(List<Path> files, String... options) throws Exception {
    byte[] bytes =
        run(
            Stream.of(
                    Stream.of(MILLRACE, "query", "--format=arrow"),
                    files.stream(),
                    Stream.of(options).map(option -> "--" + option))
                .flatMap(part -> part)
                .toArray());
    Path result = Files.write(Files.createTempFile("millrace-test", ".arrow"), bytes);
    Table table;
    try (ByteSource file = ByteSource.of(result)) {
      table = Table.of(new ArrowIpcReader(file, ArrowIpcReader.UNCOMPRESSED));
    } finally {
      Files.delete(result);
    }
    List<String> lines = new ArrayList<>();
    for (List<Column> batch : table.batches()) {
      for (int row = 0; row < batch.get(0).length(); row++) {
        Map<String, Object> cells = new TreeMap<>();
        for (int i = 0; i < batch.size(); i++) {
          Object value = Values.get(batch.get(i), row);
          if (value != null) {
            cells.put(
                table.schema().fields().get(i).name().replaceFirst("_2$", ""), readable(value));
          }
        }
        lines.add(cells.toString());
      }
    }
    return lines;
  }

  private static Object readable(Object value) {
    if (value instanceof ByteBuffer bytes) {
      return StandardCharsets.ISO_8859_1.decode(bytes);
    } else if (value instanceof Values.Variant variant) {
      return variant.value() == null ? null : variant.name() + ":" + readable(variant.value());
    } else if (value instanceof Map<?, ?> fields) {
      return readable(new ArrayList<>(fields.values()));
    } else if (value instanceof scala.collection.Seq<?> items) {
      return readable(CollectionConverters.asJava(items));
    }
    return value instanceof List<?> items
        ? items.stream().map(WithSpark::readable).toList()
        : value;
  }

  /** Likewise, without the ids. */
  static List<String> lines(Dataset<Row> data) {
    return data.collectAsList().stream()
        .map(
            row -> {
              Map<String, Object> cells = new TreeMap<>();
              for (int i = 0; i < row.size(); i++) {
                if (!row.isNullAt(i) && !row.schema().fieldNames()[i].endsWith("_id")) {
                  cells.put(row.schema().fieldNames()[i], readable(row.get(i)));
                }
              }
              return cells.toString();
            })
        .toList();
  }

  Path write(String name, String recording, boolean footer, List<Chunk> chunks) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      RrdWriter writer = new RrdWriter(out);
      chunks.forEach(
          chunk ->
              writer.writeUnchecked(
                  new Message.AddChunk(StoreId.recording("tests", recording), chunk)));
      if (footer) {
        writer.finish();
      }
    }
    return file;
  }

  /** A value that is its frame, at each of these. */
  static Chunk scalars(String entity, long from, long to) {
    ChunkBuilder chunk = Chunk.builder(EntityPath.parse(entity));
    LongStream.range(from, to)
        .forEach(
            frame ->
                chunk.add(
                    dev.millrace.chunk.Row.builder()
                        .at(FRAME, frame)
                        .with(VALUE, (double) frame)
                        .build()));
    return chunk.build();
  }

  static Chunk one(
      String entity, Timeline timeline, long time, ComponentSpec component, Object... instances) {
    return Chunk.builder(EntityPath.parse(entity))
        .add(dev.millrace.chunk.Row.builder().at(timeline, time).with(component, instances).build())
        .build();
  }

  static ComponentSpec component(String name, TypeKind kind) {
    return ComponentSpec.of(ComponentDescriptor.of(name), DataType.of(kind));
  }

  static List<String> names(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.skip(1).map(file -> directory.relativize(file).toString()).sorted().toList();
    }
  }
}

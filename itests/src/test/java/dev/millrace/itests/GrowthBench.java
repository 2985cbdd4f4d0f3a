package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Recordings;
import dev.millrace.rrd.Rrds;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageEncoder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ingests each kind of input at two sizes, as a process, and compares the time and the store's
 * bytes per row. The workloads are enlarged by repeating them with new row ids: air-traffic with
 * more aircraft, shuffled over the same times, and the others at later times.
 */
public final class GrowthBench {
  private static final int RUNS = 3;
  private static final int MESSAGES = 500_000;

  /** Writes an input, at a tenth of its size or at all of it. */
  private interface Input {
    void write(boolean large, Consumer<Message> output) throws IOException;
  }

  private GrowthBench() {}

  /** Takes the folder of the workloads, and the names of the inputs, or none for all. */
  public static void main(String[] arguments) throws IOException {
    Map<String, Input> inputs = new LinkedHashMap<>();
    for (String name : List.of("air-traffic", "scalars", "clocks", "shuffled", "camera")) {
      inputs.put(
          name,
          (large, output) ->
              repeat(
                  Path.of(arguments[0], name + ".rrd"),
                  name,
                  !large ? 1 : name.equals("camera") ? 5 : 10,
                  output));
    }
    inputs.put(
        "entities",
        generated(MESSAGES, (i, count) -> Recordings.scalar("/e/" + i % (count / 5), i)));
    inputs.put("one-entity", generated(MESSAGES, (i, count) -> Recordings.scalar("/e", i)));
    inputs.put(
        "recordings",
        generated(
            MESSAGES,
            (i, count) ->
                Recordings.in(
                    StoreId.recording("fleet", "r" + i % (count / 500)),
                    Recordings.scalar("/e" + i / 1000 % 5, i))));
    inputs.put(
        "schemas",
        generated(
            MESSAGES / 5,
            (i, count) ->
                Recordings.add(
                    "/e",
                    Row.builder()
                        .at(Recordings.FRAME, i)
                        .with(
                            ComponentSpec.of(
                                ComponentDescriptor.of("c" + i), DataType.of(TypeKind.FLOAT64)),
                            i)
                        .build())));
    inputs.put("reversed", generated(MESSAGES, (i, count) -> Recordings.scalar("/e", -i)));
    inputs.put("one-time", generated(2 * MESSAGES, (i, count) -> Recordings.scalar("/e", 0)));

    System.out.println(
        "| Input | Rows | ns a row, small / large | Ratio | Bytes a row, small / large | Ratio | Store / peak |");
    for (String name :
        arguments.length > 1 ? List.of(arguments).subList(1, arguments.length) : inputs.keySet()) {
      compare(name, requireNonNull(inputs.get(name), name));
    }
  }

  private static Input generated(int messages, BiFunction<Integer, Integer, Message> maker) {
    return (large, output) -> {
      int count = large ? messages : messages / 10;
      IntStream.range(0, count).forEach(i -> output.accept(maker.apply(i, count)));
    };
  }

  private static void repeat(Path workload, String name, int copies, Consumer<Message> output)
      throws IOException {
    for (int pass = 0; pass < (name.equals("air-traffic") ? 1 : copies); pass++) {
      long shift = name.equals("shuffled") ? 0 : pass * 1_000_000_000_000_000L;
      try (ByteSource bytes = ByteSource.of(workload)) {
        Rrds.reader(bytes)
            .forEach(
                message -> {
                  for (int fleet = 0;
                      message instanceof Message.AddChunk add
                          && fleet < (name.equals("air-traffic") ? copies : 1);
                      fleet++) {
                    output.accept(
                        new Message.AddChunk(
                            add.store(),
                            moved(
                                add.chunk(),
                                EntityPath.parse("/" + fleet + add.chunk().entity()),
                                shift)));
                  }
                });
      }
    }
  }

  private static Chunk moved(Chunk chunk, EntityPath entity, long shift) {
    ColumnBuilder ids = new ColumnBuilder(RowId.ARROW_TYPE);
    RowId first = RowId.next(chunk.rowCount());
    ids.addSeries(first.nanos(), first.counter(), chunk.rowCount());
    List<Column> columns = new ArrayList<>(List.of(ids.view()));
    for (int i = 0; i < chunk.schema().timelineCount(); i++) {
      ColumnBuilder times = new ColumnBuilder(chunk.times(i).values().type());
      for (int row = 0; row < chunk.rowCount(); row++) {
        times.addLong(chunk.times(i).at(row) + shift);
      }
      columns.add(times.view());
    }
    IntStream.range(0, chunk.schema().componentCount()).forEach(i -> columns.add(chunk.cells(i)));
    return Chunk.of(ChunkId.next(), entity, chunk.schema(), columns.toArray(new Column[0]));
  }

  /**
   * Without a footer, which ingestion does not use, and which for ever-new schemas would dwarf the
   * data.
   */
  private static Path write(Input input, boolean large) throws IOException {
    Path file = Files.createTempFile("millrace-growth", ".rrd");
    file.toFile().deleteOnExit();
    try (PrintStream out =
        new PrintStream(
            new BufferedOutputStream(Files.newOutputStream(file), 1 << 20), false, UTF_8)) {
      out.writeBytes(Framing.header());
      MessageEncoder encoder = new MessageEncoder(true, false);
      input.write(
          large,
          message -> {
            MessageEncoder.Encoded encoded = encoder.encode(message);
            out.writeBytes(Framing.prefix(encoded.kind(), encoded.length()));
            out.write(encoded.array(), encoded.at(), encoded.length());
          });
    }
    Run.of("sync", file).ok();
    return file;
  }

  private static double number(String json, String key) {
    return Double.parseDouble(json.replaceFirst("(?s).*\"" + key + "\":([-+.\\dE]+).*", "$1"));
  }

  private static void compare(String name, Input input) throws IOException {
    List<Path> files = List.of(write(input, false), write(input, true));
    double[][] nanos = new double[2][RUNS];
    double[] bytes = new double[2];
    double rows = 0;
    double peak = 0;
    for (int round = 0; round < RUNS; round++) {
      for (int size = 0; size < 2; size++) {
        Run.shell("cat \"$1\" >/dev/null", files.get(size)).ok(); // into the page cache
        Run run =
            Run.of(
                "/usr/bin/time",
                "-f",
                "peak %M",
                Run.MILLRACE,
                "ingest",
                files.get(size),
                "--json");
        String json = run.ok();
        peak = Double.parseDouble(run.err().replaceFirst("(?s).*peak (\\d+).*", "$1")) * 1024;
        rows = number(json, "rows");
        nanos[size][round] = number(json, "seconds") * 1e9 / rows;
        bytes[size] = number(json, "store_bytes") / rows;
      }
    }
    Stream.of(nanos).forEach(Arrays::sort);
    System.out.printf(
        "| %s | %,.0f | %,.0f / %,.0f | %.2f | %,.0f / %,.0f | %.2f | %,.0f / %,.0f MB |%n",
        name,
        rows,
        nanos[0][RUNS / 2],
        nanos[1][RUNS / 2],
        nanos[1][RUNS / 2] / nanos[0][RUNS / 2],
        bytes[0],
        bytes[1],
        bytes[1] / bytes[0],
        bytes[1] * rows / 1e6,
        peak / 1e6);
    for (Path file : files) {
      Files.delete(file);
    }
  }
}

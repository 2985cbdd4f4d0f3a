package dev.millrace.itests;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.arrow.Arrows;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Times the bridge to and from Arrow Java beside plain copies of as many bytes, in the same
 * direction. One copy goes into new memory, as any copy that is kept must. The other overwrites one
 * buffer again and again, which stays in the processor's cache. The contenders take turns, and each
 * figure is the best of all rounds, which leaves out the time that other programs took.
 */
public final class ArrowBridgeBench {
  private static final int ROWS = 65_536;
  private static final int BATCHES = 8;

  private ArrowBridgeBench() {}

  private interface Work {
    void run() throws IOException;
  }

  /** Takes the number of rounds. */
  public static void main(String[] arguments) throws IOException {
    int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 200;
    Random random = new Random(1);
    DataType number = DataType.of(TypeKind.FLOAT64);
    DataType point = DataType.fixedList(new Field("item", DataType.of(TypeKind.FLOAT32), false), 3);
    System.out.println(
        "| Batch | MB | To vectors, GB/s | Of a copy | Of a cached copy | From vectors, GB/s | Of a copy | Of a cached copy |");
    measure("Ten float64 columns", table(10, number, ROWS, random::nextDouble), rounds);
    measure(
        "The same, a tenth of them null",
        table(10, number, ROWS, () -> random.nextInt(10) == 0 ? null : random.nextDouble()),
        rounds);
    measure(
        "Ten columns of lists of one float64",
        table(10, DataType.listOf(number), ROWS, () -> List.of(random.nextDouble())),
        rounds);
    measure(
        "Clouds of 1,000 points",
        table(
            1,
            DataType.listOf(point),
            512,
            () -> Collections.nCopies(1000, List.of(random.nextFloat(), 1f, 2f))),
        rounds);
    measure(
        "Images of 300 kB",
        table(1, DataType.of(TypeKind.BINARY), 20, () -> new byte[300_000]),
        rounds);
    measure(
        "Two columns of ASCII lines",
        table(
            2,
            DataType.of(TypeKind.UTF8),
            ROWS,
            () -> "the arm has reached the waypoint " + random.nextInt()),
        rounds);
    measure(
        "The same, with an accent in each",
        table(
            2,
            DataType.of(TypeKind.UTF8),
            ROWS,
            () -> "le bras est arrivé au point de passage " + random.nextInt()),
        rounds);
  }

  private static Table table(int columns, DataType type, int rows, Supplier<Object> values) {
    List<Field> fields =
        IntStream.range(0, columns).mapToObj(i -> new Field("c" + i, type, true)).toList();
    List<Column> batch = new ArrayList<>();
    for (Field field : fields) {
      ColumnBuilder column = new ColumnBuilder(field.type());
      IntStream.range(0, rows).forEach(row -> Values.add(column, values.get()));
      batch.add(column.build());
    }
    return new Table(new TableSchema(fields, Map.of()), Collections.nCopies(BATCHES, batch));
  }

  private static void measure(String name, Table table, int rounds) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader loaded = Arrows.reader(table.reader(), allocator)) {
      loaded.loadNextBatch();
      byte[] heap = new byte[(int) loaded.bytesRead()];
      try (ArrowBuf outside = allocator.buffer(heap.length)) {
        long[] best =
            bestNanos(
                rounds,
                () -> readAll(table, allocator),
                () ->
                    repeat(
                        () -> {
                          try (ArrowBuf fresh = allocator.buffer(heap.length)) {
                            fresh.setBytes(0, heap);
                          }
                        }),
                () -> repeat(() -> outside.setBytes(0, heap)),
                () -> repeat(() -> Arrows.table(loaded.getVectorSchemaRoot())),
                () ->
                    repeat(
                        () ->
                            copyToNewArrays(outside, heap.length, table.schema().fields().size())),
                () -> repeat(() -> outside.getBytes(0, heap)));
        double bytes = (double) heap.length * BATCHES;
        System.out.printf(
            "| %s | %.1f | %.1f | %.0f%% | %.0f%% | %.1f | %.0f%% | %.0f%% |%n",
            name,
            heap.length / 1e6,
            bytes / best[0],
            100.0 * best[1] / best[0],
            100.0 * best[2] / best[0],
            bytes / best[3],
            100.0 * best[4] / best[3],
            100.0 * best[5] / best[3]);
      }
    }
  }

  private static void copyToNewArrays(ArrowBuf source, int bytes, int columns) {
    for (int i = 0; i < columns; i++) {
      source.getBytes((long) i * (bytes / columns), new byte[bytes / columns]);
    }
  }

  private static void readAll(Table table, BufferAllocator allocator) throws IOException {
    try (ArrowReader reader = Arrows.reader(table.reader(), allocator)) {
      while (reader.loadNextBatch()) {
        // Loading the batch is the work.
      }
    }
  }

  private static void repeat(Work copy) throws IOException {
    for (int i = 0; i < BATCHES; i++) {
      copy.run();
    }
  }

  private static long[] bestNanos(int rounds, Work... contenders) throws IOException {
    long[] best = new long[contenders.length];
    Arrays.fill(best, Long.MAX_VALUE);
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < contenders.length; i++) {
        long start = System.nanoTime();
        contenders[i].run();
        best[i] = Math.min(best[i], System.nanoTime() - start);
      }
    }
    return best;
  }
}

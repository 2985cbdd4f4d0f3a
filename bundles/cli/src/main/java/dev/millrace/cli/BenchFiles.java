package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableListener;
import dev.millrace.cells.Csv;
import dev.millrace.chunk.RowId;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.bench.Bench;
import dev.millrace.internal.bench.Workload;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.TemporaryFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Opens the input files for each run of {@code bench}, and generates the tables on which it times
 * the converters.
 */
final class BenchFiles implements Bench.Files {
  private static final int TABLE_ROWS = 200_000;
  private static final int NUMBER_COLUMNS = 8;

  /**
   * Every run gives a table's rows the same ids, because the cells that the runs store are
   * compared.
   */
  private final RowId firstId = RowId.next();

  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private final TableOptions options;
  private final Services services;
  private final Terminal terminal;

  BenchFiles(TableOptions options, Services services, Terminal terminal) {
    this.options = options;
    this.services = services;
    this.terminal = terminal;
  }

  @Override
  public IngestStats ingest(ByteSource file) throws InterruptedException {
    try (Input input =
        file instanceof Workload.Folder folder
            ? Input.of(folder.path(), options, services.plugins(), this::warnOnce)
            : new Input(file, options, services.plugins(), this::warnOnce)) {
      return services
          .ingestor()
          .ingest(
              input.isTable()
                  ? input.table(null, TableListener.of(note -> {})).countingFrom(firstId)
                  : input.isImported()
                      ? input.imported(
                          null, warning -> warnOnce(String.valueOf(warning.getMessage())))
                      : services
                          .format()
                          .open(
                              input.bytes(),
                              warning -> warnOnce(String.valueOf(warning.getMessage()))),
              DamagePolicy.STOP);
    }
  }

  private void warnOnce(String message) {
    if (warned.add(message)) {
      terminal.warn(message);
    }
  }

  /** One table of sensor readings, in each of these formats. */
  List<Workload> tables(List<ResultFormat> formats) throws IOException {
    List<Workload> workloads = new ArrayList<>();
    Table table = formats.isEmpty() ? null : readings();
    for (ResultFormat format : formats) {
      String name = format.name().toLowerCase(Locale.ROOT);
      ByteSource file =
          TemporaryFile.write(
              "readings." + name,
              out ->
                  format.write(
                      requireNonNull(table).reader(), out, new Csv(false, false), services));
      workloads.add(Workload.of("converter " + name, List.of(file)));
    }
    return workloads;
  }

  private static Table readings() {
    SplittableRandom random = new SplittableRandom(1);
    StateTable.Builder rows =
        StateTable.builder()
            .integers("step")
            .text("state")
            .numbers(
                IntStream.range(0, NUMBER_COLUMNS)
                    .mapToObj(i -> "sensor_" + i)
                    .toArray(String[]::new));
    for (long step = 0; step < TABLE_ROWS; step++) {
      rows.row(
          Stream.concat(
                  Stream.of(step, step % 100 < 90 ? "moving" : "idle"),
                  random.ints(NUMBER_COLUMNS, 0, 1_000_000).mapToObj(value -> value / 1000.0))
              .toArray());
    }
    return rows.build().toTable();
  }
}

package dev.millrace.itests.tentimes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Converting tables as instruments, loggers and Spark write them. */
public final class TableJobs {
  private static final int WIDE_ROWS = 100;
  private static final int ROWS_PER_FILE = 200;

  private TableJobs() {}

  /** A preamble, a row of units, comments, local dates and times, and decimal commas. */
  public static void loggerCsv(Meter meter, int rows) throws Exception {
    Path table = meter.file("logger.csv");
    DateTimeFormatter dateAndTime = DateTimeFormatter.ofPattern("dd.MM.yyyy;HH:mm:ss");
    try (Writer out = Files.newBufferedWriter(table)) {
      out.write("Logger 7, firmware 2.1\n\nDate;Time;Pressure;State\n;;[bar];\n");
      LocalDateTime start = LocalDateTime.of(2025, 4, 13, 0, 0);
      for (int row = 0; row < rows; row++) {
        out.write(dateAndTime.format(start.plusSeconds(row)) + ";" + row + ",00;\"on; warm\"\n");
        out.write(row % 1000 == 999 ? "# calibrated\n" : "");
      }
    }
    convert(
        meter,
        "A logger's CSV with dates",
        Series.upTo(rows),
        table,
        "--index=Date+Time",
        "--timezone=Europe/Berlin");
  }

  /** Columns are separated by spaces, and have their units in their names. */
  public static void wide(Meter meter, int columns) throws Exception {
    Path table = meter.file("wide.txt");
    try (Writer out = Files.newBufferedWriter(table)) {
      out.write("t_ms" + fields(columns, column -> "ch" + column + "[V]"));
      for (int row = 0; row < WIDE_ROWS; row++) {
        out.write(row + fields(columns, column -> column + ".0"));
      }
    }
    convert(meter, "A wide table", Series.upTo(columns).times(WIDE_ROWS), table, "--index=t_ms");
  }

  private static String fields(int count, IntFunction<String> field) {
    return IntStream.range(0, count).mapToObj(field).collect(Collectors.joining("  ", "  ", "\n"));
  }

  /** DuckDB writes the files, each in a folder such as {@code robot=r2}. */
  public static void parquetFolder(Meter meter, int files) throws Exception {
    Path folder = meter.file("lake");
    long rows = (long) files * ROWS_PER_FILE;
    String copy =
        ("COPY (SELECT range AS frame, range::DOUBLE AS speed, 'r' || (range // %d) AS robot"
                + " FROM range(%d)) TO '%s' (FORMAT parquet, PARTITION_BY robot)")
            .formatted(ROWS_PER_FILE, rows, folder);
    meter.run("sql", "fixtures/bags/ros2.mcap", copy);
    assertThat(folder.toFile().list()).hasSize(files);
    convert(meter, "A folder of Parquet files", Series.upTo(rows), folder, "--index=frame");
  }

  private static void convert(Meter meter, String feature, Series expected, Object... input)
      throws Exception {
    Path output = meter.file("table.rrd");
    meter.command(
        feature,
        Stream.concat(Stream.of("convert", "--scalars", "-o", output), Stream.of(input)).toArray());
    assertThat(Series.inRecording(output)).isEqualTo(expected);
  }
}

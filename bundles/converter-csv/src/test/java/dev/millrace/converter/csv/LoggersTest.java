package dev.millrace.converter.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.table.TableListener;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.dataframe.Conversion;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Tables as instruments and loggers write them, from the file to the series that a viewer would
 * plot.
 */
class LoggersTest {
  private static final Path SAMPLES = Path.of("../../itests/fixtures/awkward");

  @TempDir Path folder;
  private final List<String> heard = new ArrayList<>();

  /** A file of the samples, or else lines with a bar between them. */
  private Path file(String source) throws IOException {
    return source.contains("|")
        ? Files.writeString(folder.resolve("t.csv"), source.replace('|', '\n').replace("\\t", "\t"))
        : SAMPLES.resolve(source);
  }

  /**
   * The timeline's times, and then each series' values. The options are those of the metadata, with
   * commas between them.
   */
  private String read(String source, String options, DamagePolicy badRows) throws IOException {
    Map<String, String> metadata = new HashMap<>(Map.of("millrace:scalars", "true"));
    Stream.of(options.split(", ", -1))
        .filter(option -> !option.isEmpty())
        .map(option -> option.split(" ", 2))
        .forEach(pair -> metadata.put("millrace:" + pair[0], pair[1]));
    String headerLine = metadata.remove("millrace:header_line");
    ConversionOptions conversion = ConversionOptions.of(metadata);
    TextHints hints =
        new TextHints(
            null,
            null,
            headerLine == null ? null : Integer.valueOf(headerLine),
            conversion.indexes().stream()
                .flatMap(index -> ConversionOptions.columnsOf(index).stream())
                .collect(Collectors.toSet()));
    Set<String> times = new LinkedHashSet<>();
    Map<String, List<String>> series = new TreeMap<>();
    try (ByteSource bytes = ByteSource.of(file(source))) {
      TableReader table =
          new CsvConverter()
              .open(
                  bytes,
                  hints,
                  new TableListener(
                      heard::add,
                      warning -> heard.add("warning: " + warning.getMessage()),
                      badRows));
      new Conversion(table, "t", "", Recordings.STORE, conversion, heard::add)
          .withoutStoreInfo()
          .drainTo(
              badRows.sink(
                  message -> {
                    Chunk chunk = ((Message.AddChunk) message).chunk();
                    for (int row = 0; row < chunk.rowCount(); row++) {
                      times.add(
                          TimeText.format(
                              chunk.schema().timelines().get(0).type(), chunk.times(0).at(row)));
                      chunk
                          .row(row)
                          .cells()
                          .forEach(
                              (component, cell) ->
                                  series
                                      .computeIfAbsent(
                                          chunk.entity().readable()
                                              + (component.archetype() == null
                                                  ? ":" + component.component()
                                                  : ""),
                                          unused -> new ArrayList<>())
                                      .add(
                                          cell.toList().stream()
                                              .map(String::valueOf)
                                              .collect(Collectors.joining("&"))));
                    }
                  }));
    }
    return String.join(" ", times)
        + series.entrySet().stream()
            .map(one -> "; " + one.getKey() + " " + String.join(" ", one.getValue()))
            .collect(Collectors.joining());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      quoteCharacter = '`',
      emptyValue = "",
      textBlock =
          """
      unit-in-name.csv > index Time (ms) > 0s 0.0125s 0.025s; /x 1.5 2.5 3.5
      unit-in-name.csv > index Time (ms):s > 0s 12.5s 25s; /x 1.5 2.5 3.5
      euroc.csv > index #timestamp [ns] > 2023-11-14T22:13:20.123456789Z 2023-11-14T22:13:20.223456789Z; /w [rad s^-1] 1.5 2.5
      ros-ns.csv > index %time > 2023-11-14T22:13:20.123456789Z 2023-11-14T22:13:20.223456789Z; /field.x 1.5 2.5
      ros-ns.csv > index %time:sequence > 1700000000123456789 1700000000223456789; /field.x 1.5 2.5
      spaces-no-header.txt > `` > 0 1 2; /column_1 1.0 4.0 7.0; /column_2 2.0 5.0 8.0; /column_3 3.0 6.0 9.0
      spaces-comments.txt > index timestamp > 2023-11-14T22:13:20.250Z 2023-11-14T22:13:20.500Z 2023-11-14T22:13:20.750Z; /tx 1.5 1.6 1.7; /ty 2.5 2.6 2.7; /tz 3.5 3.6 3.7
      unit-row.csv > index time > 0s 0.5s 1s; /speed 1.5 2.5 3.5; /temp 20.5 20.75 21.0
      toa5.dat > index TIMESTAMP > 2024-03-01T10:00:00Z 2024-03-01T10:01:00Z 2024-03-01T10:02:00Z; /RECORD 0.0 1.0 2.0; /Temp 4.5 NaN 4.75
      side-preamble.csv > index column_4 > 0s 0.001s 0.002s 0.003s; /:column_1 Points Source; /:column_2 4 CH1; /column_5 1.5 1.75 2.0 2.25
      labview.lvm > index X_Value > 0s 0.5s 1s; /Current 0.25 0.26 0.27; /Voltage 1.5 1.6 1.7
      slash-time.csv > index time > 2024-03-01T10:00:00.250Z 2024-03-01T10:00:00.500Z; /.pose.x 1.5 2.5
      date-and-time.csv > index Date+Time > 2024-03-01T23:59:59Z 2024-03-02T00:00:01Z 2024-03-02T00:00:03Z; /temp 1.5 2.5 3.5
      date-and-time.csv > index log_time=Date+Time, timezone Europe/Berlin, time_offset -1.5s > 2024-03-01T22:59:57.500Z 2024-03-01T22:59:59.500Z 2024-03-01T23:00:01.500Z; /temp 1.5 2.5 3.5
      cut-last-line.csv > index t > 0s 0.5s 1s; /a 1.5 2.5 3.5; /b 10.5 20.5 30.5
      long-mixed.csv > index Timestamp, entity_column Key > 0.02s 0.04s; /Drive/Speed 1.5 2.5; /Enabled:Value true; /Mode:Value auto
      hex.csv > index t > 0s 0.5s 1s; /status 10.0 31.0 255.0
      t_us,v|5,1|7,2| > index t_us > 0.000005s 0.000007s; /v 1.0 2.0
      TimeUS,v|5,1|7,2| > index TimeUS > 0.000005s 0.000007s; /v 1.0 2.0
      time,v|[min],[V]|1,1|2,2| > index time > 60s 120s; /v 1.0 2.0
      timestamp,v|1700000000250,1|1700000000500,2| > index timestamp > 2023-11-14T22:13:20.250Z 2023-11-14T22:13:20.500Z; /v 1.0 2.0
      id,v|1700000000,1|1700000001,2| > index id > 1700000000 1700000001; /v 1.0 2.0
      sec,nanosec,v|1700000000,5,1| > index sec+nanosec > 2023-11-14T22:13:20.000000005Z; /v 1.0
      when,v|45352.4166666667,1|45352.5,2| > index when:days > 2024-03-01T10:00:00Z 2024-03-01T12:00:00Z; /v 1.0 2.0
      time,v|23:59:59,1|00:00:01,2| > index time:rollover > 86399s 86401s; /v 1.0 2.0
      time,v|2024-10-27 01:50,1|2024-10-27 02:40,2|2024-10-27 02:05,3|2024-10-27 03:00,4| > index time, timezone Europe/Berlin > 2024-10-26T23:50:00Z 2024-10-27T00:40:00Z 2024-10-27T01:05:00Z 2024-10-27T02:00:00Z; /v 1.0 2.0 3.0 4.0
      time,v|2024-03-01T10:00:00+05:00,1| > index time, timezone Europe/Berlin > 2024-03-01T05:00:00Z; /v 1.0
      `  Time (s)   a\\t b|  0.5   1\\t 2|# paused, "again|  1.5  -3\\t 4|` > index Time (s) > 0.5s 1.5s; /a 1.0 -3.0; /b 2.0 4.0
      `# rig 7|# t;a|0,5;1,5|1;2|` > index t > 0.5s 1s; /a 1.5 2.0
      t,a|# calibrated, ok|1,2|#N/A,3|3,4| > index t, skip_null_times true > 1 3; /a 2.0 4.0
      Device,ABC|time,value|1,2.5|2,3.5| > index time > 1 2; /value 2.5 3.5
      x,y,z|zork,furlong,quux|1,2,3|4,5,6| > header_line 1, index x > 1 4; /y 2.0 5.0; /z 3.0 6.0
      Köln,1.5|Graz,2.5|Linz,3.5| > `` > 0 1 2; /:column_1 Köln Graz Linz; /column_2 1.5 2.5 3.5
      t,400,401,402|1,5,6,7| > index t > 1; /400 5.0; /401 6.0; /402 7.0
      `t,q|1,"[1, 2.5]"|2,[3 4]|` > index t > 1 2; /q 1.0&2.5 3.0&4.0
      t,v|1,1.5|2,ERR|3,2.5| > index t > 1 2 3; /:v ERR; /v 1.5 2.5
      t,v|1,1.5|2,2.5|3,3.5e- > index t > 1 2; /v 1.5 2.5
      t,v|1,1.5|2,2.5 > index t > 1 2; /v 1.5 2.5
      `t,v|1,"a"|2,"b` > index t > 1; /:v a
      """)
  void readsAsItWasMeant(String source, String options, String expected) throws IOException {
    assertThat(read(source, options, DamagePolicy.STOP)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      quoteCharacter = '`',
      emptyValue = "",
      textBlock =
          """
      date-and-time.csv > index Time > row 2: the time of day jumps back, as it does at midnight; say ‹index› Date+Time
      date-and-time.csv > index Date > say ‹index› Date+Time
      total-row.csv > index t > line 4: 'Total' in column 't' is no time
      sub-nanosecond.csv > index time > are below a nanosecond
      when,v|45352.4,1|45352.5,2| > index when > say ‹index› when:days
      Time (ticks),v|0.5,1|1.5,2| > index Time (ticks) > the unit 'ticks'
      time,v|2024-10-27 02:30,1|2024-10-27 04:00,2| > index time, timezone Europe/Berlin > row 1: the clocks of Europe/Berlin show this time twice
      time,v|2024-03-31 02:30,1| > index time, timezone Europe/Berlin > skip this time
      x,y,z|zork,furlong,quux|1,2,3|4,5,6| > `` > ‹header-line› 1 or ‹header-line› 2
      Köln,15|Graz,25|Linz,35| > `` > ‹header-line› 1 or ‹header-line› 0
      t,v|1,2| > index t, timezone Mars/Olympus > is no zone
      """)
  void whatIsAmbiguousNamesTheWayOut(String source, String options, String message) {
    assertThatThrownBy(() -> read(source, options, DamagePolicy.STOP))
        .isInstanceOf(MillraceException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aCutOffLineIsAWarning() throws IOException {
    read("cut-last-line.csv", "index t", DamagePolicy.STOP);
    assertThat(heard)
        .singleElement()
        .asString()
        .startsWith("warning: ")
        .contains("line 5: truncated");
  }

  @Test
  void onlyTheBadRowsAreSkippedAndTheySpoilNoType() throws IOException {
    List<InputException> bad = new ArrayList<>();
    assertThat(
            read(
                "t,v|1,1.5|2,2,2|3,2.5|,9|4,3.5|Total,lots|",
                "index t",
                DamagePolicy.skip(bad::add)))
        .isEqualTo("1 3 4; /v 1.5 2.5 3.5");
    assertThat(bad).hasSize(3).allMatch(InputException::isInRow);
  }

  @Test
  void aPreambleMayBeLongerThanTheTable() throws IOException {
    String preamble =
        IntStream.range(0, 20_000)
            .mapToObj(i -> "setting_" + i + "\t" + i + "|")
            .collect(Collectors.joining());
    assertThat(read(preamble + "t,a,b|1,2,3|4,5,6|7,8,9|", "index t", DamagePolicy.STOP))
        .isEqualTo("1 4 7; /a 2.0 5.0 8.0; /b 3.0 6.0 9.0");
  }

  @Test
  void scalarsNameTheColumnsThatTheyLeaveOut() throws IOException {
    read("t,on,id,v|1,true,007,2|", "index t", DamagePolicy.STOP);
    assertThat(heard)
        .containsExactly("‹scalars› leaves out these columns, which hold no numbers: on, id");
  }

  /** The first rows go the slow way, and the others are read straight from their characters. */
  @Test
  void everyNumberIsTheDoubleThatJavaReads() throws IOException {
    Random random = new Random(1);
    List<String> numbers =
        Stream.generate(
                () ->
                    BigDecimal.valueOf(
                            random.nextLong() >> random.nextInt(14, 63), random.nextInt(1, 20))
                        .toString())
            .limit(3000)
            .toList();
    assertThat(read("v|" + String.join("|", numbers) + "|", "", DamagePolicy.STOP))
        .endsWith(
            "; /v "
                + numbers.stream()
                    .map(number -> Double.valueOf(number).toString())
                    .collect(Collectors.joining(" ")));
  }
}

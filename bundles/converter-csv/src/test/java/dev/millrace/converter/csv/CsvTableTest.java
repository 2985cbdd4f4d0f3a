package dev.millrace.converter.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.store.MemoryStore;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CSV as people save it reads like clean CSV, and whatever is in doubt is refused. */
class CsvTableTest {
  private static final String CLEAN =
      "time,site,id,level\n2024-02-13T10:30:00,Köln,007,1234.5\n2024-03-01T00:00:00,Graz,012,-2\n";

  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();

  private Table csv(byte[] bytes, TextHints hints) throws IOException {
    try (ByteSource source = ByteSource.of(Files.write(folder.resolve("t.csv"), bytes))) {
      return Table.of(new CsvConverter().open(source, hints, notes::add));
    }
  }

  private Table csv(String text) throws IOException {
    return csv(text.getBytes(UTF_8), TextHints.NONE);
  }

  private static List<Object> values(Table table) {
    List<Object> values = new ArrayList<>();
    table.schema().fields().forEach(field -> values.add(field.name() + field.type()));
    table
        .batches()
        .forEach(
            batch -> batch.forEach(column -> values.add(Values.list(column, 0, column.length()))));
    return values;
  }

  private StoreView convert(Table table, String... options) {
    Map<String, String> metadata = new HashMap<>();
    for (int i = 0; i < options.length; i += 2) {
      metadata.put("millrace:" + options[i], options[i + 1]);
    }
    return MemoryStore.load(
            new Conversion(
                table.reader(),
                "t.csv",
                "t",
                Recordings.STORE,
                ConversionOptions.of(metadata),
                notes::add))
        .recordings()
        .get(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time;site;id;level\r\n13.02.2024 10:30;Köln;007;1.234,5\r\n01.03.2024 00:00;Graz;012;-2\r\n",
        "Report\n\n time , site ,id,level\n\n2/13/2024 10:30 AM,Köln,007,\"1,234.5\"\n3/1/2024 12:00 AM,Graz,012,-2\n,,,\n",
        "time\tsite\tid\tlevel\n13 Feb 2024 11:30 +01:00\tKöln\t007\t1.2345e3\nMarch 1, 2024\tGraz\t012\t-2"
      })
  void savedFilesReadLikeCleanOnes(String text) throws IOException {
    List<Object> clean = values(csv(CLEAN));
    assertThat(clean).contains(List.of("007", "012"), List.of(1234.5, -2.0));
    for (String encoding :
        List.of("UTF-8", "UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "UTF-16BE", "windows-1252")) {
      assertThat(values(csv(text.getBytes(Charset.forName(encoding)), TextHints.NONE)))
          .as(encoding)
          .isEqualTo(clean);
    }
    assertThat(values(csv("\uFEFF" + text))).isEqualTo(clean);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "windows-1252"})
  void oneLateCharacterTellsTheEncoding(String encoding) throws IOException {
    Table table =
        csv(
            ("t,note\n" + "1,the state that the user has set\n".repeat(9000) + "2,at 20 °C\n")
                .getBytes(Charset.forName(encoding)),
            TextHints.NONE);
    assertThat(values(table).toString()).contains("at 20 °C");
  }

  @Test
  void aTypeMayChangeInTheLastRow() throws IOException {
    Table table = csv("a,b\n" + "1,1\n".repeat(50_000) + "1.5,broken\n");
    assertThat(table.schema().fields())
        .extracting(field -> field.type().kind())
        .containsExactly(TypeKind.FLOAT64, TypeKind.UTF8);
    assertThat(notes).containsExactly("column 'b' is text, because of 'broken' on line 50002");
  }

  @Test
  void anAmbiguousDateNamesItsColumnAndTheFlag() throws IOException {
    String text = "day,v\n01/02/2024,1\n";
    assertThatThrownBy(() -> csv(text))
        .hasMessageContainingAll("column 'day'", "line 2", "‹dates› day-first");
    assertThat(
            values(
                csv(
                    text.getBytes(UTF_8),
                    new TextHints(TextHints.DateOrder.DAY_FIRST, null, null, Set.of()))))
        .isEqualTo(values(csv("day,v\n2024-02-01,1\n")));
  }

  @ParameterizedTest
  @CsvSource({
    "7,t,SEQUENCE,7",
    "7,T:ms,DURATION,7000000",
    "0.3,t,DURATION,300000000",
    "1700000000123,t:ms,TIMESTAMP,1700000000123000000",
    "1700000000.123456789,t,TIMESTAMP,1700000000123456789",
    "1969-12-31T23:59:59.5Z,t,TIMESTAMP,-500000000",
    "00:01:02.5,t,DURATION,62500000000",
    "25:00:00,t,DURATION,90000000000000",
    "01:02.5,t,DURATION,62500000000",
    "-1 days +23:59:58.5,t,DURATION,-1500000000"
  })
  void timesConvertExactly(String value, String index, TimeType type, long time)
      throws IOException {
    StoreView store =
        convert(
            csv(
                ("t,v\n" + value + ",1\n").getBytes(UTF_8),
                new TextHints(null, null, null, Set.of("t"))),
            "index",
            index);
    assertThat(store.timelines()).extracting(Timeline::type).containsExactly(type);
    assertThat(Recordings.chunks(store).map(chunk -> chunk.times(0).at(0))).containsExactly(time);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      quoteCharacter = '`',
      value = {
        "host,volt/192.168.100.101,3.301/192.168.100.102,3.297 > host=[192.168.100.101, 192.168.100.102] volt=[3.301, 3.297]",
        "ch,volt/\"1,2\",3.301/3,3.297 > ch=[1.2, 3.0] volt=[3.301, 3.297]",
        "a;b/1,5;3.301/2;4 > a=[1.5, 2.0] b=[3301, 4]",
        "time,value,,/1,2.5,,/2,3.5,check,this/3,4.5,, > time=[1, 2, 3] value=[2.5, 3.5, 4.5] =[null, check, null] =[null, this, null]",
        "Device,ABC/Date,2024-01-01//time,value/1,2.5/2,3.5 > time=[1, 2] value=[2.5, 3.5]",
        "Report,Line 3,/time,a,b/1,2,3/4,5,6 > time=[1, 4] a=[2, 5] b=[3, 6]",
        "name,v/a,/b,ERR/c,1/d,2/e,3 > name=[a, b, c, d, e] v=[null, ERR, 1, 2, 3]",
        "country,2020/AT,1/DE,2 > country=[AT, DE] 2020=[1, 2]",
        ",v/0,1.5/1,2.5 > =[0, 1] v=[1.5, 2.5]",
        "temp/21,5/22/23,1 > temp=[21.5, 22.0, 23.1]",
        "firmware,v/1.2.10,1/1.14.11,2 > firmware=[1.2.10, 1.14.11] v=[1, 2]",
        "id,v/9007199254740993,1/0.5,2 > id=[9007199254740993, 0.5] v=[1, 2]"
      })
  void whatCouldBeMisreadIsNot(String lines, String expected) throws IOException {
    Table table = csv(lines.replace('/', '\n'));
    List<Column> columns = table.batches().get(0);
    assertThat(
            IntStream.range(0, columns.size())
                .mapToObj(
                    i ->
                        table.schema().fields().get(i).name()
                            + "="
                            + Values.list(columns.get(i), 0, columns.get(i).length()))
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      quoteCharacter = '`',
      value = {
        "t,note/1,a/2,\"oops/3,b > line 3: a quote is opened",
        "t,v/1,\"1,125\" > ‹decimal› comma",
        "d,v/24-01-15,1/25-02-17,2 > ‹dates› year-first",
        "time,state/1,on,/2,off,/3,on,x > line 4: it has 3 fields"
      })
  void whatIsInDoubtIsRefused(String lines, String message) {
    assertThatThrownBy(() -> csv(lines.replace('/', '\n'))).hasMessageContaining(message);
  }

  @Test
  void hintsAndDamagedText() throws IOException {
    assertThat(
            values(
                csv(
                    "a,b\nd,v\n24-01-15,1\n".getBytes(UTF_8),
                    new TextHints(TextHints.DateOrder.YEAR_FIRST, null, 2, Set.of()))))
        .isEqualTo(values(csv("d,v\n2024-01-15,1\n")));
    assertThat(
            values(
                csv(
                    Recordings.concat(
                        ("a,b\n" + "ü".repeat(20) + ",").getBytes(UTF_8),
                        new byte[] {-4, 'x', '\n', 'a', ',', 'b', 'c'}),
                    TextHints.NONE)))
        .contains(List.of("ü".repeat(20), "a"));
    csv("t,v\n1,ERR\n2,1.5\n3,2.5\n");
    assertThat(String.join("\n", notes)).contains("damaged characters", "because of 'ERR'");
  }
}

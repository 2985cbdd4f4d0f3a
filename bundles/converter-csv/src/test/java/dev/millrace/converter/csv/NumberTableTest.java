package dev.millrace.converter.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.table.TableListener;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fast reader of numbers must give exactly what the general one gives, or decline. */
class NumberTableTest {
  private static final List<String> ODD =
      List.of(
          "",
          "-0",
          "0",
          "1",
          "007",
          "1.",
          ".5",
          "1.234",
          "1e5",
          "-2.5E-3",
          "1e",
          "20240301",
          "9007199254740993",
          "1700000000.123456",
          "9223372036854775807",
          "-9223372036854775808",
          "NaN",
          "-",
          " 5",
          "5 ",
          "0x1F",
          "\"3\"",
          "#",
          "1,5",
          "0.1234567890123456789");

  @TempDir Path folder;

  private static String field(Random random, int kind, double oddShare) {
    return random.nextDouble() < oddShare
        ? ODD.get(random.nextInt(ODD.size()))
        : switch (kind) {
          case 0 -> String.valueOf(random.nextInt(2));
          case 1 -> String.valueOf(random.nextLong() >> random.nextInt(1, 64));
          case 2 -> String.valueOf(random.nextGaussian() * Math.pow(10, random.nextInt(-9, 9)));
          default ->
              BigDecimal.valueOf(random.nextInt(-99_999, 99_999), random.nextInt(5))
                  .toPlainString();
        };
  }

  private static List<Object> contents(TableReader table) {
    List<Object> all = new ArrayList<>(List.of(table.schema()));
    for (List<Column> batch = table.next(); batch != null; batch = table.next()) {
      for (int row = 0; row < batch.get(0).length(); row++) {
        for (Column column : batch) {
          all.add(Values.get(column, row));
        }
      }
    }
    return all;
  }

  @Test
  void bothReadersAgree() throws IOException {
    Random random = new Random(19);
    int accepted = 0;
    for (int round = 0; round < 600; round++) {
      int rows = round % 100 == 0 ? 40_000 : random.nextInt(2, 150);
      double oddShare = rows > 1000 ? 0 : random.nextDouble() / rows;
      int[] kinds = random.ints(random.nextInt(2, 5), 0, 4).toArray();
      String delimiter = List.of(",", ", ", "\t", " ", "  ").get(random.nextInt(5));
      String end = List.of("\n", "\r\n", "\n\n").get(random.nextInt(3));
      StringJoiner text = new StringJoiner(end, "", random.nextBoolean() ? end : "");
      text.add(String.join(delimiter, List.of("t", "a", "b", "c").subList(0, kinds.length)));
      for (int row = 0; row < rows; row++) {
        text.add(
            IntStream.of(kinds)
                .mapToObj(kind -> field(random, kind, oddShare))
                .collect(Collectors.joining(delimiter)));
      }
      TextHints hints = new TextHints(null, null, null, Set.of("t"));
      try (ByteSource bytes =
          ByteSource.of(Files.writeString(folder.resolve("log.csv"), text.toString()))) {
        CsvFile file = new CsvFile(bytes, hints, note -> {});
        NumberTable fast = NumberTable.of(file, hints);
        if (fast != null) {
          accepted++;
          List<String> notes = new ArrayList<>();
          assertThat(contents(fast))
              .as("round %d", round)
              .isEqualTo(contents(new CsvTable(file, hints, TableListener.of(notes::add))));
          assertThat(notes).isEmpty();
        }
      }
    }
    assertThat(accepted).isBetween(200, 590);
  }
}

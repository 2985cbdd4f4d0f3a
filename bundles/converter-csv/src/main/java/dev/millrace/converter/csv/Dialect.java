package dev.millrace.converter.csv;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How a file is laid out, as its start shows.
 *
 * @param titleRows the rows that are not blank and come before the header
 * @param agreeing how many rows have the usual number of fields, if that is more than one
 */
record Dialect(char delimiter, int titleRows, int agreeing, int sampled) {
  /** Where they fit equally well, the first is taken: a comma may be a decimal one. */
  private static final String DELIMITERS = "\t;|,";

  static Dialect of(String start, boolean whole) {
    List<String> lines = start.lines().filter(line -> !line.isBlank()).toList();
    if (lines.size() > 1
        && lines.get(0).chars().noneMatch(c -> DELIMITERS.indexOf(c) >= 0)
        && lines.subList(1, Math.max(2, lines.size() - 1)).stream()
            .allMatch(line -> line.strip().matches("-?\\d+(,\\d+)?"))) {
      return new Dialect(
          lines.stream().anyMatch(line -> line.contains(",")) ? ';' : ',',
          0,
          0,
          lines.size()); // one column, perhaps of decimal commas
    }
    Dialect best = null;
    for (int i = 0; i < DELIMITERS.length(); i++) {
      char delimiter = DELIMITERS.charAt(i);
      Dialect tried = tryOut(delimiter, start, whole);
      best = best == null || tried.agreeing > best.agreeing ? tried : best;
      if (start.startsWith("sep=" + delimiter)) {
        return new Dialect(delimiter, Math.max(1, tried.titleRows), tried.agreeing, tried.sampled);
      }
    }
    // A file of one column may hold anything but an unquoted comma.
    return requireNonNull(best).agreeing > 0 ? best : new Dialect(',', 0, 0, best.sampled);
  }

  boolean isConvincing() {
    return agreeing >= 2 && agreeing * 2 > sampled;
  }

  static CsvReader<CsvRecord> read(char delimiter, Reader text) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .trimWhitespacesAroundQuotes(delimiter != '\t')
        .ofCsvRecord(text);
  }

  private static Dialect tryOut(char delimiter, String start, boolean whole) {
    List<List<String>> rows = new ArrayList<>();
    BitSet afterBlank = new BitSet();
    long nextLine = 1;
    try {
      for (CsvRecord row : read(delimiter, new StringReader(start))) {
        if (filled(row.getFields()) > 0) {
          afterBlank.set(rows.size(), row.getStartingLineNumber() > nextLine);
          nextLine =
              row.getStartingLineNumber()
                  + 1
                  + row.getFields().stream()
                      .mapToLong(field -> field.chars().filter(c -> c == '\n').count())
                      .sum();
          rows.add(row.getFields());
        }
      }
    } catch (CsvParseException notThisOne) {
      return new Dialect(delimiter, 0, 0, rows.size());
    }
    if (!whole && rows.size() > 1) {
      rows.remove(rows.size() - 1); // the sample may have cut it short
    }
    Map<Integer, Long> widths =
        rows.stream().collect(Collectors.groupingBy(List::size, Collectors.counting()));
    int width =
        widths.keySet().stream()
            .max(
                Comparator.<Integer, Long>comparing(size -> widths.getOrDefault(size, 0L))
                    .thenComparing(Comparator.naturalOrder()))
            .orElse(1);
    return new Dialect(
        delimiter,
        HeaderRow.find(rows, afterBlank, width),
        width > 1 ? widths.getOrDefault(width, 0L).intValue() : 0,
        rows.size());
  }

  static int filled(List<String> fields) {
    int count = 0;
    for (String field : fields) {
      count += Numbers.strip(field).isEmpty() ? 0 : 1;
    }
    return count;
  }
}

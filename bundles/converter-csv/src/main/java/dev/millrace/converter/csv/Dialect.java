package dev.millrace.converter.csv;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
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
    Dialect best = null;
    for (char delimiter : DELIMITERS.toCharArray()) {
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
    try {
      for (CsvRecord row : read(delimiter, new StringReader(start))) {
        if (filled(row.getFields()) > 0) {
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
        header(rows, width),
        width > 1 ? widths.getOrDefault(width, 0L).intValue() : 0,
        rows.size());
  }

  /**
   * A title has too few fields, or is padded with empty ones. A header may lack a few names, as
   * pandas' lacks its first.
   */
  private static int header(List<List<String>> rows, int width) {
    int used =
        rows.stream().filter(row -> row.size() == width).mapToInt(Dialect::filled).max().orElse(1);
    for (int i = 0; i < Math.min(rows.size(), 100); i++) {
      List<String> row = rows.get(i);
      boolean ragged = row.size() < used || (row.get(0).startsWith("#") && row.size() != width);
      boolean padded =
          filled(row) < used
              && filled(row) <= 2
              && filled(row.subList(0, filled(row))) == filled(row)
              && (filled(row) == 1 || used > 3);
      if (!ragged && !padded) {
        return i;
      }
    }
    return 0;
  }

  static int filled(List<String> fields) {
    int count = 0;
    for (String field : fields) {
      count += Numbers.strip(field).isEmpty() ? 0 : 1;
    }
    return count;
  }
}

package dev.millrace.internal.dataframe;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.dataframe.text.ColumnNames;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the plain numbers of an index column count. */
public enum IndexUnit {
  PICOSECONDS(1, "ps psec picoseconds"),
  NANOSECONDS(1_000, "ns nsec nsecs nanos nanosec nanosecs nanosecond nanoseconds"),
  MICROSECONDS(1_000_000, "us µs μs usec usecs µsec micros microsec microsecond microseconds"),
  MILLISECONDS(1_000_000_000, "ms msec msecs millis millisec millisecond milliseconds"),
  SECONDS(1_000_000_000_000L, "s sec secs second seconds"),
  MINUTES(60_000_000_000_000L, "min mins minute minutes"),
  HOURS(3_600_000_000_000_000L, "h hr hrs hour hours"),
  DAYS(86_400_000_000_000_000L, "days day d"),

  /** Steps that are no time. */
  SEQUENCE(1_000, "sequence"),

  /** For a time of day, which starts a new day whenever it jumps back. */
  ROLLOVER(1_000, "rollover");

  private static final Pattern BRACKETS = Pattern.compile("[(\\[]\\s*([^()\\[\\]]*?)\\s*[)\\]]");

  final long picos;
  private final String spellings;

  IndexUnit(long picos, String spellings) {
    this.picos = picos;
    this.spellings = spellings;
  }

  private List<String> names() {
    return List.of(spellings.split(" ", -1));
  }

  /** The unit that follows the colon of an index; null if it is none. */
  static @Nullable IndexUnit given(String text) {
    return Stream.of(values())
        .filter(unit -> unit.names().get(0).equals(text))
        .findAny()
        .orElse(null);
  }

  /** What stands in the last brackets of a name; null if it has none. */
  static @Nullable String inBrackets(String name) {
    return BRACKETS
        .matcher(name)
        .results()
        .map(found -> found.group(1))
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  /** The unit that a column's row of units or its name gives; null if neither does. */
  static @Nullable IndexUnit of(Field column) {
    for (String text :
        List.of(
            column.metadata().getOrDefault(TableSchema.UNIT, ""),
            Objects.requireNonNullElse(inBrackets(column.name()), ""))) {
      IndexUnit unit =
          ColumnNames.words(text).stream()
              .limit(1)
              .map(IndexUnit::spelled)
              .filter(Objects::nonNull)
              .findAny()
              .orElse(spelled(text));
      if (unit != null && !text.contains("/") && !text.contains(":")) {
        return unit;
      }
    }
    List<String> words = ColumnNames.words(column.name());
    String last = words.isEmpty() ? "" : words.get(words.size() - 1);
    // A column that is called "day" or "h" may count anything.
    return words.size() > 1
        ? (last.equals("d") || last.equals("day") ? null : spelled(last))
        : Stream.ofNullable(spelled(last))
            .filter(unit -> unit.picos <= SECONDS.picos && last.length() > 1)
            .findAny()
            .orElse(null);
  }

  private static @Nullable IndexUnit spelled(String word) {
    return Stream.of(values())
        .filter(
            unit ->
                unit.compareTo(DAYS) <= 0 && unit.names().contains(word.toLowerCase(Locale.ROOT)))
        .findAny()
        .orElse(null);
  }

  /** The unit in which a number is a time from 2001 to 2039; null if there is none. */
  static @Nullable IndexUnit ofEpoch(double number) {
    return Stream.of(NANOSECONDS, MICROSECONDS, MILLISECONDS, SECONDS)
        .filter(
            unit -> number * (double) unit.picos >= 1e21 && number * (double) unit.picos < 2.2e21)
        .findAny()
        .orElse(null);
  }
}

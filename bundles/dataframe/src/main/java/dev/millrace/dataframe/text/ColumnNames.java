package dev.millrace.dataframe.text;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Guesses what a column holds from its name. */
public final class ColumnNames {
  private static final Set<String> TIMES =
      Set.of(
          "t",
          "ts",
          "time",
          "times",
          "timestamp",
          "timestamps",
          "stamp",
          "date",
          "datetime",
          "epoch",
          "unix",
          "unixtime",
          "utc",
          "sec",
          "secs",
          "seconds",
          "zeit");

  private ColumnNames() {}

  /**
   * The words of a name such as {@code header.stamp}, {@code TimeUS} or {@code Time (ms)}, in lower
   * case.
   */
  public static List<String> words(String name) {
    return Stream.of(name.split("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu}.)", -1))
        .filter(word -> !word.isEmpty())
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }

  /**
   * Whether a name suggests a time, as {@code timestamp} and {@code Time (ms)} do. A count such as
   * {@code frame} does not.
   */
  public static boolean isTime(String name) {
    return words(name).stream().anyMatch(TIMES::contains);
  }
}

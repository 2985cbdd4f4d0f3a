package dev.millrace.api.table;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a user has said about a table that is written as text. Null means that the file has to show
 * it.
 *
 * @param dates how 01/02/2024 and 01-02-03 are read
 * @param decimalComma whether 1,234 is a little over one
 * @param headerLine the line that names the columns, counted from 1; 0 if there is none
 * @param timeColumns the columns whose fractions must stay exact, and so may be given as text
 * @param delimiter what separates the fields; a space stands for any run of spaces and tabs
 */
public record TextHints(
    @Nullable DateOrder dates,
    @Nullable Boolean decimalComma,
    @Nullable Integer headerLine,
    Set<String> timeColumns,
    @Nullable Character delimiter) {
  /** What comes first in a date. */
  public enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST,
    YEAR_FIRST
  }

  public static final TextHints NONE = new TextHints(null, null, null, Set.of());

  public TextHints {
    timeColumns = Set.copyOf(timeColumns);
  }

  /** With the delimiter left to the file. */
  public TextHints(
      @Nullable DateOrder dates,
      @Nullable Boolean decimalComma,
      @Nullable Integer headerLine,
      Set<String> timeColumns) {
    this(dates, decimalComma, headerLine, timeColumns, null);
  }

  /** Whatever its case and padding. */
  public boolean isTime(String column) {
    return timeColumns.stream().anyMatch(name -> name.strip().equalsIgnoreCase(column.strip()));
  }
}

package dev.millrace.api.table;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user's settings for reading a table that is written as text, such as CSV. Where a setting is
 * null, the converter works it out from the file.
 *
 * @param dates how ambiguous dates such as 01/02/2024 and 01-02-03 are read
 * @param decimalComma whether the comma is the decimal mark, so that 1,234 means 1.234
 * @param headerLine the line that names the columns, counted from 1; 0 if there is none
 * @param timeColumns the columns that hold times. Their fractions must stay exact, so a converter
 *     may return them as text.
 * @param delimiter the character that separates the fields; a space stands for any run of spaces
 *     and tabs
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

  /** Creates hints that leave the converter to detect the delimiter. */
  public TextHints(
      @Nullable DateOrder dates,
      @Nullable Boolean decimalComma,
      @Nullable Integer headerLine,
      Set<String> timeColumns) {
    this(dates, decimalComma, headerLine, timeColumns, null);
  }

  /**
   * Whether a column is among the {@link #timeColumns}, ignoring case and surrounding white space.
   */
  public boolean isTime(String column) {
    return timeColumns.stream().anyMatch(name -> name.strip().equalsIgnoreCase(column.strip()));
  }
}

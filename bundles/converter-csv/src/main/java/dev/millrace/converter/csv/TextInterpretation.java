package dev.millrace.converter.csv;

import dev.millrace.api.table.TextHints;
import dev.millrace.dataframe.text.Dates;
import org.jspecify.annotations.Nullable;

/** One way to read a column's values. */
enum TextInterpretation {
  BOOLEAN,
  DECIMAL_POINT,
  DECIMAL_COMMA,
  DAY_FIRST,
  MONTH_FIRST,
  YEAR_FIRST,
  TIME_OF_DAY,
  DURATION;

  /**
   * A Boolean, a Long of nanoseconds, or a number as Java reads it; null if the text is nothing of
   * the kind.
   */
  @Nullable Object read(String text) {
    return switch (this) {
      case BOOLEAN ->
          (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))
              ? Boolean.valueOf(text)
              : null;
      case DECIMAL_POINT, DECIMAL_COMMA -> Numbers.normalise(text, this == DECIMAL_COMMA);
      case DAY_FIRST -> unlessNone(Dates.parse(text, TextHints.DateOrder.DAY_FIRST));
      case MONTH_FIRST -> unlessNone(Dates.parse(text, TextHints.DateOrder.MONTH_FIRST));
      case YEAR_FIRST -> unlessNone(Dates.parse(text, TextHints.DateOrder.YEAR_FIRST));
      case DURATION -> unlessNone(Dates.parseDuration(text));
      case TIME_OF_DAY -> unlessNone(Dates.parseTime(text));
    };
  }

  boolean isDate() {
    return this == DAY_FIRST || this == MONTH_FIRST || this == YEAR_FIRST;
  }

  private static @Nullable Long unlessNone(long time) {
    return time == Dates.NONE ? null : time;
  }
}

package dev.millrace.converter.csv;

import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Narrows down a column's type over all of its values, and then reads them as that. */
final class ColumnGuess {
  /** These stand for a missing value, except in a column of text. */
  private static final Set<String> MISSING =
      Set.of("NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "NaT", "-", "\\N");

  final String name;
  private final EnumSet<Reading> possible = EnumSet.allOf(Reading.class);
  private final EnumSet<Reading> fractional = EnumSet.noneOf(Reading.class);
  private long values;
  private boolean hasText;
  private boolean hugeWhole;

  /**
   * The first value that two readings take differently, and the one that ended them all after a
   * good start.
   */
  private @Nullable String ambiguous;

  private @Nullable String spoiler;
  private @Nullable Reading chosen;
  private DataType type = DataType.of(TypeKind.UTF8);

  ColumnGuess(String name) {
    this.name = name;
  }

  void see(String text, long line) {
    hasText |= !text.isEmpty();
    if (possible.isEmpty() || text.isEmpty() || MISSING.contains(text)) {
      return;
    }
    Object earlier = null;
    for (Iterator<Reading> readings = possible.iterator(); readings.hasNext(); ) {
      Reading reading = readings.next();
      Object value = reading.read(text);
      if (value == null) {
        readings.remove();
      } else if (value instanceof String number && !Numbers.isWhole(number)) {
        fractional.add(reading);
      } else if (value instanceof String number) {
        hugeWhole |= !Numbers.fitsLong(number);
      }
      if (ambiguous == null && value != null && earlier != null && !value.equals(earlier)) {
        ambiguous = "'" + text + "' on line " + line;
      }
      earlier = value != null ? value : earlier;
    }
    spoiler = possible.isEmpty() && values > 0 ? "'" + text + "' on line " + line : null;
    values++;
  }

  boolean isUnused() {
    return name.isEmpty() && !hasText;
  }

  /** A point is a decimal one unless semicolons, which go with decimal commas, raise a doubt. */
  boolean mayBeCommaDecimal(char delimiter) {
    return delimiter == ';' || (ambiguous != null && ambiguous.contains(","));
  }

  /** Whether its values can be read one way and not the other. */
  boolean shows(Reading reading, Reading other) {
    return possible.contains(reading) && !possible.contains(other);
  }

  /**
   * Settles the type. The preferences are null where neither the user nor the rest of the file has
   * one.
   *
   * @throws MalformedDataException if the values can be read in two ways
   */
  void settle(
      @Nullable Boolean decimalComma,
      @Nullable Boolean dayFirst,
      boolean exact,
      Consumer<String> notes) {
    choose(
        Reading.DECIMAL_COMMA,
        Reading.DECIMAL_POINT,
        decimalComma,
        "may have a decimal point or a decimal comma; say which with --decimal point or --decimal comma");
    choose(
        Reading.DAY_FIRST,
        Reading.MONTH_FIRST,
        dayFirst,
        "may have the day or the month first; say which with --dates day-first or --dates month-first");
    chosen = values == 0 ? null : possible.stream().findFirst().orElse(null);
    if (chosen == null) {
      if (spoiler != null) {
        notes.accept("column '" + name + "' is text, because of " + spoiler);
      }
      return;
    }
    type =
        switch (chosen) {
          case BOOLEAN -> DataType.of(TypeKind.BOOL);
          case DAY_FIRST, MONTH_FIRST -> DataType.timestamp(TimeResolution.NANOSECOND, "");
          case TIME_OF_DAY -> DataType.time(TimeResolution.NANOSECOND);
          case DECIMAL_POINT, DECIMAL_COMMA ->
              DataType.of(
                  fractional.contains(chosen)
                      ? exact ? TypeKind.UTF8 : TypeKind.FLOAT64
                      : hugeWhole ? TypeKind.UTF8 : TypeKind.INT64);
        };
  }

  private void choose(Reading one, Reading other, @Nullable Boolean prefersOne, String advice) {
    if (possible.contains(one) && possible.contains(other)) {
      if (ambiguous != null && prefersOne == null) {
        throw new MalformedDataException("column '" + name + "': " + ambiguous + " " + advice);
      }
      possible.remove(Boolean.TRUE.equals(prefersOne) ? other : one);
    }
  }

  Field field() {
    return new Field(name, type, true);
  }

  void add(ColumnBuilder column, String text) {
    Object value = text.isEmpty() ? null : chosen == null ? text : chosen.read(text);
    if (value == null) {
      column.addNull();
    } else if (value instanceof String number && type.kind() == TypeKind.FLOAT64) {
      column.addDouble(Double.parseDouble(number));
    } else if (value instanceof String number && type.kind() == TypeKind.INT64) {
      column.addLong(Long.parseLong(number));
    } else {
      Values.add(column, value);
    }
  }
}

package dev.millrace.converter.csv;

import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.text.Dates;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Narrows down a column's type over all of its values, and then reads them as that. */
final class ColumnGuess {
  /** These stand for a missing value, except in a column of text. */
  private static final Set<String> MISSING =
      Set.of(
          "NA", "N/A", "n/a", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "null", "NULL", "None", "NaT",
          "-", "\\N");

  private static final int SAMPLE = 100;

  final String name;
  private final int field;
  private final boolean named;
  private final String unit;
  private final PlainNumber plain = new PlainNumber();

  /** Whether the column can now only be numbers, so that a plain number can take the fast path. */
  private boolean isNumber;

  private boolean hasLongFraction;
  private boolean hasZone;
  private boolean lacksZone;
  private boolean textHasDecimalComma;

  private final EnumSet<TextInterpretation> possible = EnumSet.allOf(TextInterpretation.class);
  private final EnumSet<TextInterpretation> fractional = EnumSet.noneOf(TextInterpretation.class);
  private long values;
  private boolean hasText;
  private boolean hugeWhole;
  private boolean hasComma;

  /** The first whole number that a float64 would round. */
  private @Nullable String inexact;

  /** How many of its first values are numbers, whatever the others are. */
  private int numbers;

  /** The first value that two interpretations read differently, with its line. */
  private @Nullable String ambiguous;

  /** The value that ruled out the last interpretation, with its line. */
  private @Nullable String spoiler;

  private boolean goodStart;
  private @Nullable TextInterpretation chosen;
  private DataType type = DataType.of(TypeKind.UTF8);

  /** The name is null if the table has no header. */
  ColumnGuess(int field, @Nullable String name, String unit) {
    this.field = field;
    this.name = name == null ? "column_" + (field + 1) : name;
    this.named = name != null && !name.isEmpty();
    this.unit = unit;
  }

  static boolean isMissing(String text) {
    return text.isEmpty() || MISSING.contains(text);
  }

  /** Whether this row's value fits none of the types that the column's earlier values allow. */
  boolean wouldBecomeText(Row row) {
    if (possible.isEmpty() || (isNumber && plain.read(row, field))) {
      return false;
    }
    String text = row.get(field);
    return !isMissing(text) && possible.stream().allMatch(reading -> reading.read(text) == null);
  }

  void see(Row row) {
    if (!(isNumber && values > SAMPLE && plain.read(row, field) && isNothingNew())
        && !row.isEmpty(field)
        && (values <= SAMPLE || !possible.isEmpty())) {
      see(row.get(field), row.line);
    }
  }

  /** Whether the plain number that was just read leaves the guess unchanged. */
  private boolean isNothingNew() {
    if (plain.isWhole()) {
      return plain.digits <= PlainNumber.EXACT_DIGITS || inexact != null;
    }
    hasLongFraction |= plain.digits > PlainNumber.EXACT_DIGITS;
    return fractional.contains(TextInterpretation.DECIMAL_POINT)
        && (!possible.contains(TextInterpretation.DECIMAL_COMMA)
            || (ambiguous != null && plain.mayBeGrouped() && !plain.hasExponent));
  }

  private void see(String text, long line) {
    hasText = true;
    if (isMissing(text)) {
      return;
    }
    if (values++ < SAMPLE
        && (TextInterpretation.DECIMAL_POINT.read(text) != null
            || TextInterpretation.DECIMAL_COMMA.read(text) != null)) {
      numbers++;
      textHasDecimalComma |= text.indexOf(',') >= 0;
    }
    if (possible.isEmpty()) {
      return;
    }
    hasComma |= text.indexOf(',') >= 0;
    Object earlier = null;
    for (Iterator<TextInterpretation> readings = possible.iterator(); readings.hasNext(); ) {
      TextInterpretation reading = readings.next();
      // Every order reads a date alike that begins with its year.
      Object value =
          earlier instanceof Long
                  && reading.isDate()
                  && text.length() > 4
                  && Numbers.isWhole(text.substring(0, 4))
                  && text.charAt(2) != '-'
                  && text.charAt(1) != '-'
              ? earlier
              : reading.read(text);
      if (value == null) {
        readings.remove();
      } else if (value instanceof Long && reading.isDate()) {
        hasZone |= Dates.hasZone(text);
        lacksZone |= !Dates.hasZone(text);
      } else if (value instanceof String number && !Numbers.isWhole(number)) {
        fractional.add(reading);
        hasLongFraction |= number.length() > PlainNumber.EXACT_DIGITS + 1;
      } else if (value instanceof String number) {
        hugeWhole |= !Numbers.fitsLong(number);
        if (inexact == null
            && number.length() > 15
            && !hugeWhole
            && Math.abs(Long.parseLong(number)) > 1L << 53) {
          inexact = "'" + text + "' on line " + line;
        }
      }
      if (ambiguous == null && value != null && earlier != null && !value.equals(earlier)) {
        ambiguous = "'" + text + "' on line " + line;
      }
      earlier = value != null ? value : earlier;
    }
    spoiler = possible.isEmpty() ? "'" + text + "' on line " + line : null;
    goodStart = values > 1;
    isNumber = possible.contains(TextInterpretation.DECIMAL_POINT);
  }

  boolean isUnused() {
    return !named && !hasText;
  }

  /**
   * Whether ambiguous numbers such as 1,234 have a decimal comma; null if nothing settles that. In
   * a file separated by commas, a point is always a decimal point. With semicolons it may group
   * thousands, because such files usually have decimal commas.
   *
   * @param shown what the file's other columns say
   */
  @Nullable Boolean decimalComma(char delimiter, @Nullable Boolean shown) {
    return (hasComma || delimiter == ';')
        ? shown
        : Boolean.valueOf(delimiter != ',' && Boolean.TRUE.equals(shown));
  }

  boolean mayBeginWithYear() {
    return possible.contains(TextInterpretation.YEAR_FIRST);
  }

  /** Whether the values fit the first interpretation and rule out the other. */
  boolean shows(TextInterpretation reading, TextInterpretation other) {
    return possible.contains(reading)
        && !possible.contains(other)
        && (reading != TextInterpretation.DECIMAL_COMMA || hasComma)
        && !possible.contains(TextInterpretation.YEAR_FIRST);
  }

  /**
   * Settles the type. The preferences are null where neither the user nor the rest of the file has
   * one.
   *
   * @throws MalformedDataException if the values can be read in two ways
   */
  void settle(
      @Nullable Boolean decimalComma,
      @Nullable TextInterpretation dates,
      boolean exact,
      Consumer<String> notes) {
    choose(
        EnumSet.of(TextInterpretation.DECIMAL_POINT, TextInterpretation.DECIMAL_COMMA),
        decimalComma == null
            ? null
            : decimalComma ? TextInterpretation.DECIMAL_COMMA : TextInterpretation.DECIMAL_POINT,
        "may have a decimal point or a decimal comma; say which with ‹decimal› point or ‹decimal› comma");
    choose(
        EnumSet.of(
            TextInterpretation.DAY_FIRST,
            TextInterpretation.MONTH_FIRST,
            TextInterpretation.YEAR_FIRST),
        dates,
        "may be read in more than one order; say which with ‹dates› day-first, ‹dates› month-first or ‹dates› year-first");
    chosen = values == 0 ? null : possible.stream().findFirst().orElse(null);
    if (chosen == null) {
      textHasDecimalComma &= !Boolean.FALSE.equals(decimalComma);
      if (spoiler != null && (goodStart || 2L * numbers >= Math.min(values, SAMPLE))) {
        notes.accept("column '" + name + "' is text, because of " + spoiler);
      }
      return;
    }
    if (inexact != null && fractional.contains(chosen) && !exact) {
      notes.accept("column '" + name + "' is text, because a float would round " + inexact);
    }

    type =
        switch (chosen) {
          case BOOLEAN -> DataType.of(TypeKind.BOOL);
          case DURATION -> DataType.duration(TimeResolution.NANOSECOND);
          case DAY_FIRST, MONTH_FIRST, YEAR_FIRST ->
              DataType.timestamp(TimeResolution.NANOSECOND, "");
          case TIME_OF_DAY -> DataType.time(TimeResolution.NANOSECOND);
          case DECIMAL_POINT, DECIMAL_COMMA ->
              DataType.of(
                  fractional.contains(chosen)
                      ? (exact && hasLongFraction) || inexact != null
                          ? TypeKind.UTF8
                          : TypeKind.FLOAT64
                      : hugeWhole ? TypeKind.UTF8 : TypeKind.INT64);
        };
  }

  private void choose(
      Set<TextInterpretation> rivals, @Nullable TextInterpretation preferred, String advice) {
    rivals.retainAll(possible);
    if (preferred != null && rivals.remove(preferred)) {
      possible.removeAll(rivals);
    } else if (rivals.size() > 1 && ambiguous != null) {
      throw new MalformedDataException("column '" + name + "': " + ambiguous + " " + advice);
    }
  }

  boolean isTime(TextHints hints) {
    return hints.isTime(name) || hints.isTime(name.replaceFirst("^[#%]", ""));
  }

  Field field() {
    return field(type);
  }

  Field field(DataType type) {
    Map<String, String> metadata = new HashMap<>();
    if (!unit.isEmpty()) {
      metadata.put(TableSchema.UNIT, unit);
    }
    if (hasZone && type.kind() == TypeKind.TIMESTAMP) {
      metadata.put(TableSchema.ZONES, lacksZone ? "some" : "all");
    }
    if (textHasDecimalComma && chosen == null) {
      metadata.put(TableSchema.DECIMAL_COMMA, "true");
    }
    return new Field(name, type, true, metadata);
  }

  void add(ColumnBuilder column, Row row) {
    TypeKind kind = type.kind();
    if (chosen != TextInterpretation.DECIMAL_POINT
        || kind == TypeKind.UTF8
        || !plain.read(row, field)) {
      add(column, row.get(field));
    } else if (kind == TypeKind.INT64) {
      column.addLong(plain.toLong());
    } else {
      column.addDouble(plain.toDouble(row.text, row.start(field), row.end(field)));
    }
  }

  private void add(ColumnBuilder column, String text) {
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

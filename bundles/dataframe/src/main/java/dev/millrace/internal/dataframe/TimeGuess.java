package dev.millrace.internal.dataframe;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.dataframe.text.ColumnNames;
import dev.millrace.dataframe.text.Dates;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what an index column's values mean, from its type, its name and the table's first
 * batch.
 */
final class TimeGuess {
  /** A time from here on is a date after 2001, and no time since some start. */
  private static final double FIRST_TIMESTAMP_PICOS = 1e21;

  /** The numbers that a spreadsheet gives to the days from 2000 to 2039. */
  private static final double FIRST_SERIAL = 36_526;

  private static final double LAST_SERIAL = 51_136;

  private static final Set<String> NO_UNITS =
      Set.of("utc", "gmt", "local", "unix", "epoch", "posix", "raw");

  final Field field;
  private final Columns columns;
  private final int column;
  private final DataType type;

  /** Its first values that are not null. */
  private final List<Column.Slot> sample = new ArrayList<>();

  TimeGuess(Columns columns, int column, @Nullable List<Column> first) {
    this.columns = columns;
    this.column = column;
    this.field = columns.fields.get(column);
    this.type = columns.plainType(column);
    for (int row = 0;
        first != null && row < first.get(column).length() && sample.size() < 1000;
        row++) {
      Optional.ofNullable(first.get(column).resolve(row)).ifPresent(sample::add);
    }
  }

  /**
   * Reads a column that Rerun's metadata marks as a timeline. The column's name is not used to
   * guess a unit.
   */
  TimeValues declared() {
    return read(
        type.kind().isInteger() || type.kind() == TypeKind.NULL
            ? IndexUnit.SEQUENCE
            : IndexUnit.SECONDS);
  }

  /** For a column that a user has named, perhaps with a unit. */
  TimeValues chosen(@Nullable IndexUnit given) {
    return read(given != null ? given : holdsNumbers() ? inferredUnit() : IndexUnit.SECONDS);
  }

  private boolean holdsNumbers() {
    return Cells.isNumeric(type.kind())
        || type.kind() == TypeKind.NULL
        || (type.kind().isText() && (sample.isEmpty() || !Double.isNaN(firstNumber())));
  }

  private TimeValues read(IndexUnit unit) {
    TypeKind kind = type.kind();
    if (kind == TypeKind.TIMESTAMP || kind == TypeKind.DURATION || kind == TypeKind.TIME) {
      return of(
          kind == TypeKind.TIMESTAMP ? TimeType.TIMESTAMP : TimeType.DURATION,
          BigDecimal.ONE.movePointRight(12 - type.unit().decimals()).longValue());
    } else if (kind == TypeKind.DATE32 || kind == TypeKind.DATE64) {
      return of(
          TimeType.TIMESTAMP,
          (kind == TypeKind.DATE32 ? IndexUnit.DAYS : IndexUnit.MILLISECONDS).picos);
    } else if (!Cells.isNumeric(kind) && !kind.isText() && kind != TypeKind.NULL) {
      throw columns.misuse(
          "column '" + field.name() + "' has type " + type + ", and so cannot be an index");
    } else if (unit == IndexUnit.SEQUENCE) {
      return of(TimeType.SEQUENCE, TimeValues.WHOLE);
    } else if (!holdsNumbers()) {
      return of(isDate() ? TimeType.TIMESTAMP : TimeType.DURATION, unit.picos);
    } else if (unit == IndexUnit.ROLLOVER) {
      throw columns.misuse(
          "':rollover' is for a time of day, and column '" + field.name() + "' holds numbers");
    } else if (unit == IndexUnit.DAYS && firstNumber() >= 20_000) {
      return new TimeValues(column, TimeType.TIMESTAMP, unit.picos, true);
    }
    return of(
        firstNumber() * (double) unit.picos >= FIRST_TIMESTAMP_PICOS
            ? TimeType.TIMESTAMP
            : TimeType.DURATION,
        unit.picos);
  }

  private TimeValues of(TimeType timeType, long picos) {
    return new TimeValues(column, timeType, picos, false);
  }

  private IndexUnit inferredUnit() {
    String name = field.name();
    boolean whole = type.kind().isInteger() || type.kind() == TypeKind.NULL;
    boolean isTime = ColumnNames.isTime(name);
    IndexUnit named = IndexUnit.of(field);
    IndexUnit epoch = isTime || !whole ? IndexUnit.ofEpoch(firstNumber()) : null;
    String bracketed = IndexUnit.inBrackets(name);
    if (named != null || epoch != null) {
      return named != null ? named : requireNonNull(epoch);
    } else if (whole && (name.equals("%time") || name.endsWith("header.stamp"))) {
      // So rostopic names its columns of nanoseconds, which in a simulation begin at zero.
      return IndexUnit.NANOSECONDS;
    } else if ((!whole || (isTime && name.length() > 2))
        && !sample.isEmpty()
        && sample.stream()
            .mapToDouble(TimeGuess::number)
            .allMatch(number -> number >= FIRST_SERIAL && number < LAST_SERIAL)) {
      throw columns.misuse(
          "column '"
              + name
              + "' begins with "
              + firstText()
              + ", which may be a spreadsheet's number for a day; say ‹index› "
              + name
              + ":days if it is, and otherwise give its unit, as in ‹index› "
              + name
              + (whole ? ":sequence" : ":s"));
    } else if (!whole
        && isTime
        && bracketed != null
        && bracketed.matches("\\p{L}{1,8}")
        && !NO_UNITS.contains(bracketed.toLowerCase(Locale.ROOT))) {
      throw columns.misuse(
          "column '"
              + name
              + "' has the unit '"
              + bracketed
              + "', which is none of time; give one after its name, as in ‹index› '"
              + name
              + ":s'");
    }
    return whole ? IndexUnit.SEQUENCE : IndexUnit.SECONDS;
  }

  private String firstText() {
    return sample.isEmpty()
        ? ""
        : String.valueOf(Values.get(sample.get(0).column(), sample.get(0).index())).strip();
  }

  /** The column's first number; NaN if it has none. */
  private double firstNumber() {
    return sample.stream()
        .limit(type.kind().isText() ? 1 : sample.size())
        .mapToDouble(TimeGuess::number)
        .filter(number -> !Double.isNaN(number))
        .findFirst()
        .orElse(Double.NaN);
  }

  private static double number(Column.Slot slot) {
    if (slot.column().type().kind().isFloat()) {
      return slot.column().getDouble(slot.index());
    }
    BigDecimal number = TimeValues.number(slot.column(), slot.index());
    return number == null ? Double.NaN : number.doubleValue();
  }

  private boolean isDate() {
    return type.kind().isText()
        && Stream.of(TextHints.DateOrder.values())
            .anyMatch(order -> Dates.parse(firstText(), order) != Dates.NONE);
  }

  boolean isTimeOfDay() {
    return type.kind() == TypeKind.TIME
        || (type.kind().isText() && Dates.parseTime(firstText()) != Dates.NONE);
  }

  /** Whether it has days without a time of day. */
  boolean isDay() {
    return switch (type.kind()) {
      case DATE32, DATE64 -> true;
      case TIMESTAMP ->
          !sample.isEmpty()
              && sample.stream()
                  .allMatch(
                      slot ->
                          slot.column().getLong(slot.index())
                                  % (TimeValues.DAY / (declared().picos() / TimeValues.WHOLE))
                              == 0);
      default -> isDate() && firstText().indexOf(':') < 0;
    };
  }

  /** Whether its dates were written without a zone. A count of seconds since 1970 is in UTC. */
  boolean isLocal(TimeValues values) {
    String zones = field.metadata().get(TableSchema.ZONES);
    if ("some".equals(zones)) {
      throw columns.misuse(
          "some times in column '"
              + field.name()
              + "' have a zone and some have none, so ‹timezone› cannot tell which it is for");
    }
    return switch (type.kind()) {
      case DATE32, DATE64 -> true;
      case TIMESTAMP -> zones == null && Objects.requireNonNullElse(type.zone(), "").isEmpty();
      default -> values.isSerial() || (isDate() && !Dates.hasZone(firstText()));
    };
  }
}

package dev.millrace.dataframe.text;

import dev.millrace.api.table.TextHints;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The formatters that {@link Dates} tries. They are kept apart and plain, since optional parts make
 * a formatter slow.
 */
final class DateLayouts {
  /** A way to write a date, and the orders under which it is read. */
  record Layout(DateTimeFormatter date, Set<TextHints.DateOrder> orders) {}

  /** Stands for the first separator of a date whose month has a name. */
  static final char NAMED = 'N';

  /** Hours, minutes, and perhaps seconds. The hours may be above 23. */
  static final DateTimeFormatter CLOCK =
      builder("H:i").optionalStart().append(formatter(":s")).toFormatter(Locale.ROOT);

  static final DateTimeFormatter DASHED_CLOCK = formatter("H-i-s");
  static final DateTimeFormatter COMPACT_CLOCK = formatter("his");
  static final DateTimeFormatter FRACTION =
      new DateTimeFormatterBuilder()
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false)
          .toFormatter(Locale.ROOT);
  static final DateTimeFormatter HALF =
      builder("")
          .appendText(ChronoField.AMPM_OF_DAY, Map.of(0L, "AM", 1L, "PM"))
          .toFormatter(Locale.ROOT);
  static final DateTimeFormatter YEAR = formatter("Y");
  static final DateTimeFormatter MONTH_AND_DAY = formatter("N_D");
  static final DateTimeFormatter WEEKDAY =
      names(builder(""), ChronoField.DAY_OF_WEEK, DayOfWeek.values()).toFormatter(Locale.ROOT);
  static final List<DateTimeFormatter> ZONES =
      List.of(zone("+HH:MM", "Z"), zone("+HHMM", "UTC"), zone("+HH", "GMT"));

  /** By the first character that is no digit. */
  private static final Map<Character, List<Layout>> BY_SEPARATOR = new HashMap<>();

  static {
    Set<TextHints.DateOrder> any = EnumSet.allOf(TextHints.DateOrder.class);
    Set<TextHints.DateOrder> dayFirst = EnumSet.of(TextHints.DateOrder.DAY_FIRST);
    Set<TextHints.DateOrder> monthFirst = EnumSet.of(TextHints.DateOrder.MONTH_FIRST);
    for (String mark : List.of("-", "/", ".", " ", ". ")) {
      add(mark.charAt(0), "Y*M*D".replace("*", mark), any);
      add(mark.charAt(0), "D*M*Y".replace("*", mark), dayFirst);
      add(mark.charAt(0), "M*D*Y".replace("*", mark), monthFirst);
    }
    for (String mark : List.of("-", "/")) {
      add(mark.charAt(0), "D*M*y".replace("*", mark), dayFirst);
      add(mark.charAt(0), "M*D*y".replace("*", mark), monthFirst);
    }
    // With a short year, 1.2.10 is a version, and 24-01-15 may begin with the year.
    add('.', "d.m.y", dayFirst);
    add('-', "y-M-D", EnumSet.of(TextHints.DateOrder.YEAR_FIRST));
    add(':', "Y:m:d", any);
    add('T', "Ymd", any);
    add('_', "Ymd", any);
    for (String named : List.of("Y_N_D", "Do_N_Y", "N_Do_Y", "Do_N_y", "N_Do_y")) {
      add(NAMED, named, any);
    }
  }

  private DateLayouts() {}

  static List<Layout> withSeparator(char separator) {
    return BY_SEPARATOR.getOrDefault(separator, List.of());
  }

  private static void add(char separator, String parts, Set<TextHints.DateOrder> orders) {
    BY_SEPARATOR
        .computeIfAbsent(separator, unused -> new ArrayList<>())
        .add(new Layout(formatter(parts), orders));
  }

  private static DateTimeFormatter zone(String pattern, String zero) {
    return builder("").appendOffset(pattern, zero).toFormatter(Locale.ROOT);
  }

  private static DateTimeFormatter formatter(String parts) {
    return builder(parts).toFormatter(Locale.ROOT);
  }

  /**
   * Builds a formatter from a pattern of our own. Y, M, D and H are the year, month, day and hour,
   * and y, m, d and h are the same in exactly two digits. Then i is the minute, s the second, N a
   * month's name, o an ordinal's ending, and _ any separator. Two digits of a year mean 1969 to
   * 2068, as in POSIX.
   */
  private static DateTimeFormatterBuilder builder(String parts) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    for (int i = 0; i < parts.length(); i++) {
      switch (parts.charAt(i)) {
        case 'Y' -> builder.appendValue(ChronoField.YEAR, 4);
        case 'y' -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, 1969);
        case 'M' -> builder.appendValue(ChronoField.MONTH_OF_YEAR, 1, 2, SignStyle.NOT_NEGATIVE);
        case 'm' -> builder.appendValue(ChronoField.MONTH_OF_YEAR, 2);
        case 'N' -> names(builder, ChronoField.MONTH_OF_YEAR, Month.values());
        case 'D' -> builder.appendValue(ChronoField.DAY_OF_MONTH, 1, 2, SignStyle.NOT_NEGATIVE);
        case 'd' -> builder.appendValue(ChronoField.DAY_OF_MONTH, 2);
        case 'o' -> builder.appendPattern("['st']['nd']['rd']['th']");
        case 'H' -> builder.appendValue(ChronoField.HOUR_OF_DAY, 1, 5, SignStyle.NOT_NEGATIVE);
        case 'h' -> builder.appendValue(ChronoField.HOUR_OF_DAY, 2);
        case 'i' -> builder.appendValue(ChronoField.MINUTE_OF_HOUR, 2);
        case 's' -> builder.appendValue(ChronoField.SECOND_OF_MINUTE, 2);
        case '_' -> builder.appendPattern("[-][/][.][,][ ][ ]");
        default -> builder.appendLiteral(parts.charAt(i));
      }
    }
    return builder;
  }

  /**
   * The English names, whole or cut short. Giving them here spares the loading of the JDK's
   * locales.
   */
  private static DateTimeFormatterBuilder names(
      DateTimeFormatterBuilder builder, ChronoField field, Enum<?>[] values) {
    for (int length : List.of(Integer.MAX_VALUE, 4, 3)) {
      Map<Long, String> names = new HashMap<>();
      for (int i = 0; i < values.length; i++) {
        names.put(
            i + 1L, values[i].name().substring(0, Math.min(length, values[i].name().length())));
      }
      builder.optionalStart().appendText(field, names).optionalEnd();
    }
    return builder;
  }
}

package dev.millrace.dataframe.text;

import dev.millrace.api.table.TextHints;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times as people and spreadsheets spell them. One without a zone is taken for UTC.
 */
public final class Dates {
  /** The result for text that is not a date, time or duration. */
  public static final long NONE = Long.MIN_VALUE;

  private static final String CLOCK =
      "(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?\\h?([AaPp][Mm])?";
  private static final String PART = "(\\d{1,4}|[A-Za-z]{3,9})";
  private static final Pattern DURATION =
      Pattern.compile(
          "(?:(-?\\d{1,4}) days?,? )?([-+]?)(?:(\\d{1,5}):)?([0-5]?\\d):([0-5]\\d)(?:[.,](\\d{1,9}))?");
  private static final Pattern TIME = Pattern.compile(CLOCK);
  private static final Pattern DATE =
      Pattern.compile(
          "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
              + PART
              + "(?:st|nd|rd|th)?[-/., ]{1,2}"
              + PART
              + "(?:st|nd|rd|th)?[-/., ]{1,2}(\\d{1,4})"
              + "(?:(?:T|,? +)"
              + CLOCK
              + " ?(Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?)?");

  private Dates() {}

  /**
   * Reads a date, with or without a time of day, as nanoseconds since 1970, or gives {@link #NONE}.
   * The order matters only where the day and the month are both numbers and come before the year.
   */
  public static long parse(String text, TextHints.DateOrder order) {
    boolean dayFirst = order == TextHints.DateOrder.DAY_FIRST;
    Matcher parts = DATE.matcher(text);
    if (text.length() < 6 || text.length() > 60 || !parts.matches()) {
      return NONE;
    }
    String first = parts.group(1);
    String second = parts.group(2);
    String third = parts.group(3);
    boolean numeric = !Character.isLetter(first.charAt(0)) && !Character.isLetter(second.charAt(0));
    boolean yearFirst = numeric && first.length() == 4;
    if (numeric && !yearFirst && third.length() < 4) {
      // With a short year, 1.2.10 is a version, and 24-01-15 may begin with the year.
      char mark = text.charAt(parts.end(1));
      yearFirst = order == TextHints.DateOrder.YEAR_FIRST && mark == '-' && first.length() == 2;
      if (third.length() != 2
          || (mark == '.' && (!dayFirst || first.length() + second.length() < 4))) {
        return NONE;
      }
    }
    if (numeric && !yearFirst && order == TextHints.DateOrder.YEAR_FIRST) {
      return NONE;
    }
    try {
      LocalDate date =
          yearFirst || first.matches("\\d{4}")
              ? LocalDate.of(year(first), month(second), Integer.parseInt(third))
              : Character.isLetter(second.charAt(0))
                      || (dayFirst && !Character.isLetter(first.charAt(0)))
                  ? LocalDate.of(year(third), month(second), Integer.parseInt(first))
                  : LocalDate.of(year(third), month(first), Integer.parseInt(second));
      LocalTime time = parts.group(4) == null ? LocalTime.MIDNIGHT : clock(parts, 4);
      String zone = parts.group(9);
      long seconds =
          date.toEpochSecond(
              time,
              zone == null || Character.isLetter(zone.charAt(0))
                  ? ZoneOffset.UTC
                  : ZoneOffset.of(zone));
      return Math.addExact(
          Math.multiplyExact(seconds, 1_000_000_000L), time.toNanoOfDay() % 1_000_000_000);
    } catch (DateTimeException | NumberFormatException | ArithmeticException noDate) {
      return NONE;
    }
  }

  /** Nanoseconds since midnight, or {@link #NONE}. */
  public static long parseTime(String text) {
    Matcher parts = TIME.matcher(text);
    try {
      return parts.matches() ? clock(parts, 1).toNanoOfDay() : NONE;
    } catch (DateTimeException noTime) {
      return NONE;
    }
  }

  /**
   * The nanoseconds in 25:00:00, 01:30.5 (minutes) or, as pandas has it, -1 days +23:59:58.5; or
   * {@link #NONE}.
   */
  public static long parseDuration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches() || (parts.group(3) == null && parts.group(6) == null)) {
      return NONE;
    }
    long seconds =
        (number(parts.group(3)) * 60 + number(parts.group(4))) * 60 + number(parts.group(5));
    long nanos =
        seconds * 1_000_000_000
            + number(
                (Objects.requireNonNullElse(parts.group(6), "") + "000000000").substring(0, 9));
    return TimeUnit.DAYS.toNanos(number(parts.group(1)))
        + (parts.group(2).equals("-") ? -nanos : nanos);
  }

  private static long number(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong(digits);
  }

  private static LocalTime clock(Matcher parts, int group) {
    int hour = Integer.parseInt(parts.group(group));
    String half = parts.group(group + 4);
    return LocalTime.of(
        half == null || hour > 12 ? hour : hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0),
        Integer.parseInt(parts.group(group + 1)),
        Integer.parseInt(Objects.requireNonNullElse(parts.group(group + 2), "0")),
        Integer.parseInt(
            (Objects.requireNonNullElse(parts.group(group + 3), "") + "000000000")
                .substring(0, 9)));
  }

  /** Two digits mean 1969 to 2068, as in POSIX. */
  private static int year(String digits) {
    int year = Integer.parseInt(digits);
    return digits.length() != 2 ? year : year + (year < 69 ? 2000 : 1900);
  }

  private static int month(String text) {
    for (Month month :
        Character.isLetter(text.charAt(0)) ? List.of(Month.values()) : List.<Month>of()) {
      if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
        return month.getValue();
      }
    }
    return Integer.parseInt(text);
  }
}

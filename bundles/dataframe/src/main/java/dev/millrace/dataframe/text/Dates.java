package dev.millrace.dataframe.text;

import dev.millrace.api.table.TextHints;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times as people, loggers and spreadsheets write them. A date without a time zone
 * is taken to be in UTC.
 */
public final class Dates {
  /** The result for text that is not a date, time or duration. */
  public static final long NONE = Long.MIN_VALUE;

  private static final long SECOND = 1_000_000_000;
  private static final long DAY = 86_400 * SECOND;

  /** A date of this length has no room for a time of day and a zone. */
  private static final int SHORT_DATE_CHARS = 10;

  private final String text;
  private final ParsePosition position = new ParsePosition(0);
  private boolean sawZone;

  private Dates(String text) {
    this.text = text;
  }

  /**
   * Reads a date, with or without a time of day, as nanoseconds since 1970, or gives {@link #NONE}.
   * The order matters only where the day and the month are both numbers and come before the year.
   */
  public static long parse(String text, TextHints.DateOrder order) {
    return text.length() < 6 || text.length() > 60 ? NONE : new Dates(text).read(order);
  }

  private long read(TextHints.DateOrder order) {
    try {
      return timestamp(order);
    } catch (DateTimeException | ArithmeticException noDate) {
      return NONE;
    }
  }

  /** Whether a date that {@link #parse} reads ends in a zone or an offset. */
  public static boolean hasZone(String date) {
    int minus = date.lastIndexOf('-');
    if (date.length() >= 16 && date.charAt(4) == '-' && date.charAt(13) == ':') {
      // This is asked for every value of a column, so the usual ISO form is not parsed again.
      char last = Character.toUpperCase(date.charAt(date.length() - 1));
      return minus > 13 || date.indexOf('+') > 0 || last == 'Z' || last == 'C' || last == 'T';
    } else if (!mayEndInZone(date, minus)) {
      return false;
    }
    for (TextHints.DateOrder order : TextHints.DateOrder.values()) {
      Dates reader = new Dates(date);
      if (reader.read(order) != NONE) {
        return reader.sawZone;
      }
    }
    return false;
  }

  private static boolean mayEndInZone(String date, int lastMinus) {
    return date.length() > SHORT_DATE_CHARS
        && (lastMinus >= date.length() - "-00:00".length()
            || date.indexOf('+') > 0
            || "ZzCcTt".indexOf(date.charAt(date.length() - 1)) >= 0);
  }

  /**
   * Reads a time of day such as {@code 13:05:00.25} or {@code 1:05 PM} as nanoseconds since
   * midnight, or gives {@link #NONE}.
   */
  public static long parseTime(String text) {
    Dates reader = new Dates(text);
    long time = reader.timeOfDay(DateLayouts.CLOCK);
    return reader.isAtEnd() ? time : NONE;
  }

  /**
   * Reads a duration as nanoseconds, or gives {@link #NONE}. It takes hours ({@code 25:00:00}),
   * minutes with a fraction ({@code 01:30.5}), and the form of pandas ({@code -1 days
   * +23:59:58.5}).
   */
  public static long parseDuration(String text) {
    try {
      return text.indexOf(':') < 0 ? NONE : new Dates(text).duration();
    } catch (NumberFormatException | ArithmeticException noDuration) {
      return NONE;
    }
  }

  private long duration() {
    int word = text.indexOf(" day");
    long days = word < 0 ? 0 : Math.multiplyExact(Long.parseLong(text.substring(0, word)), DAY);
    position.setIndex(word < 0 ? 0 : word + 4);
    skip(word < 0 ? "" : "s, ");
    boolean negative = text.startsWith("-", position.getIndex());
    skipOne("-+");
    TemporalAccessor clock = take(DateLayouts.CLOCK);
    if (clock == null) {
      return NONE;
    }
    long fraction = fraction(".,");
    boolean hasHours = clock.isSupported(ChronoField.SECOND_OF_MINUTE);
    long seconds = seconds(clock);
    if (!isAtEnd() || seconds < 0 || (!hasHours && (fraction < 0 || seconds >= 60 * 3600))) {
      return NONE;
    }
    long nanos = (hasHours ? seconds : seconds / 60) * SECOND + Math.max(fraction, 0);
    return Math.addExact(days, negative ? -nanos : nanos);
  }

  private long timestamp(TextHints.DateOrder order) {
    if (Character.isLetter(text.charAt(0))) {
      take(DateLayouts.WEEKDAY);
      skip(", ");
    }
    int start = position.getIndex();
    for (DateLayouts.Layout layout : DateLayouts.withSeparator(separator())) {
      position.setIndex(start);
      TemporalAccessor date = layout.orders().contains(order) ? take(layout.date()) : null;
      long time =
          date == null || !date.isSupported(ChronoField.MONTH_OF_YEAR)
              ? NONE
              : isAtEnd() ? 0 : timeAfterDate();
      if (date != null && time != NONE) {
        return at(date, date, time);
      }
    }
    position.setIndex(start);
    return yearLast();
  }

  private char separator() {
    int at = position.getIndex();
    while (at < text.length() - 1 && Character.isDigit(text.charAt(at))) {
      at++;
    }
    if (at >= text.length() || (text.charAt(at) == 'T' && at == 8)) {
      return 'T';
    }
    for (int i = at; i < Math.min(text.length(), at + 3); i++) {
      if (Character.isLetter(text.charAt(i))) {
        return DateLayouts.NAMED;
      }
    }
    return text.charAt(at);
  }

  /** As C's ctime has it: Mar 1 10:00:00 2024. */
  private long yearLast() {
    TemporalAccessor day =
        text.indexOf(':') > 0 && !isAtEnd() && Character.isLetter(text.charAt(position.getIndex()))
            ? take(DateLayouts.MONTH_AND_DAY)
            : null;
    skip(" ");
    long time = day == null ? NONE : timeOfDay(DateLayouts.CLOCK);
    skip(" ");
    TemporalAccessor year = time == NONE ? null : take(DateLayouts.YEAR);
    return day == null || year == null || !isAtEnd() ? NONE : at(year, day, time);
  }

  private static long at(TemporalAccessor year, TemporalAccessor day, long time) {
    LocalDate date =
        LocalDate.of(
            (int) year.getLong(ChronoField.YEAR),
            (int) day.getLong(ChronoField.MONTH_OF_YEAR),
            (int) day.getLong(ChronoField.DAY_OF_MONTH));
    return Math.addExact(Math.multiplyExact(date.toEpochDay(), DAY), time);
  }

  /** The rest of the text, as nanoseconds after midnight in UTC. */
  private long timeAfterDate() {
    int start = position.getIndex();
    if (!skipOne("T/_-")) {
      skip(", ");
    }
    boolean compact = start == 8 && text.chars().limit(8).allMatch(Character::isDigit);
    long time =
        position.getIndex() == start
            ? NONE
            : timeOfDay(
                compact
                    ? DateLayouts.COMPACT_CLOCK
                    : text.startsWith("-", position.getIndex() + 2)
                        ? DateLayouts.DASHED_CLOCK
                        : DateLayouts.CLOCK);
    if (time == NONE || isAtEnd()) {
      return time;
    }
    skip(" ");
    int zoneStart = position.getIndex();
    for (DateTimeFormatter layout : DateLayouts.ZONES) {
      position.setIndex(zoneStart);
      TemporalAccessor zone = take(layout);
      if (zone != null && isAtEnd()) {
        sawZone = true;
        return time - zone.getLong(ChronoField.OFFSET_SECONDS) * SECOND;
      }
    }
    return NONE;
  }

  private long timeOfDay(DateTimeFormatter layout) {
    TemporalAccessor clock = take(layout);
    long seconds = clock == null ? -1 : seconds(clock);
    if (clock == null || seconds < 0 || seconds >= 86_400) {
      return NONE;
    }
    long fraction =
        clock.isSupported(ChronoField.SECOND_OF_MINUTE) ? Math.max(0, fraction(".,:")) : 0;
    int end = position.getIndex();
    skipOne(" \u00A0\u202F");
    TemporalAccessor half = isAtEnd() ? null : take(DateLayouts.HALF);
    if (half == null) {
      position.setIndex(end);
    } else if (seconds < 13 * 3600) {
      seconds = seconds % (12 * 3600) + half.getLong(ChronoField.AMPM_OF_DAY) * 12 * 3600;
    }
    return seconds * SECOND + fraction;
  }

  /** Negative if the minutes or seconds are above 59. */
  private static long seconds(TemporalAccessor clock) {
    long minutes = clock.getLong(ChronoField.MINUTE_OF_HOUR);
    long seconds =
        clock.isSupported(ChronoField.SECOND_OF_MINUTE)
            ? clock.getLong(ChronoField.SECOND_OF_MINUTE)
            : 0;
    return minutes > 59 || seconds > 59
        ? -1
        : (clock.getLong(ChronoField.HOUR_OF_DAY) * 60 + minutes) * 60 + seconds;
  }

  /**
   * Reads a fraction of a second as nanoseconds; negative if none follows. After a colon it must
   * have exactly three digits, as loggers write it.
   */
  private long fraction(String marks) {
    int start = position.getIndex();
    TemporalAccessor fraction = skipOne(marks) ? take(DateLayouts.FRACTION) : null;
    if (fraction == null || (text.charAt(start) == ':' && position.getIndex() != start + 4)) {
      position.setIndex(start);
      return -1;
    }
    return fraction.getLong(ChronoField.NANO_OF_SECOND);
  }

  /**
   * Parses at the current position, and moves past the match. If the text does not fit, it returns
   * null and the position stays. The formatter's {@code parse} would throw, which is slow.
   */
  private @Nullable TemporalAccessor take(DateTimeFormatter layout) {
    position.setErrorIndex(-1);
    return layout.parseUnresolved(text, position);
  }

  private boolean skipOne(String marks) {
    boolean found = !isAtEnd() && marks.indexOf(text.charAt(position.getIndex())) >= 0;
    position.setIndex(position.getIndex() + (found ? 1 : 0));
    return found;
  }

  private void skip(String marks) {
    for (boolean found = true; found; ) {
      found = skipOne(marks);
    }
  }

  private boolean isAtEnd() {
    return position.getIndex() == text.length();
  }
}

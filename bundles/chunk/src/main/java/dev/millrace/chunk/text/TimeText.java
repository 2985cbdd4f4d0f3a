package dev.millrace.chunk.text;

import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.error.MalformedDataException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Formats and parses times as people write them. {@link #parse} reads back everything that {@link
 * #format} writes.
 */
public final class TimeText {
  private static final String NUMBER = "(\\d+(?:\\.\\d*)?|\\.\\d+)(?:e([+-]?\\d{1,2}))?";
  private static final Pattern BARE = Pattern.compile("[+-]?" + NUMBER);
  private static final Pattern TERM =
      Pattern.compile(" *" + NUMBER + " *(ns|us|µs|ms|sec|s|min|m|h|d)");
  private static final Pattern DATE =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[t ](\\d\\d:[\\d:.]+) *(z|utc|[+-][\\d:]+)?)?");

  /** A bare timestamp from here on would be past 1973 in nanoseconds, and absurd in other units. */
  private static final BigDecimal SURELY_NANOS = BigDecimal.TEN.pow(17);

  private TimeText() {}

  /**
   * Formats a time according to its type, such as {@code 42}, {@code 1.5s} or {@code
   * 2024-02-29T12:30:00Z}.
   */
  public static String format(TimeType type, long time) {
    return switch (type) {
      case SEQUENCE -> Long.toString(time);
      case DURATION -> seconds(time, TimeResolution.NANOSECOND) + "s";
      case TIMESTAMP -> Instant.EPOCH.plusNanos(time).toString();
    };
  }

  /** A count of some unit as an exact decimal number of seconds. */
  public static String seconds(long count, TimeResolution unit) {
    return BigDecimal.valueOf(count, unit.decimals()).stripTrailingZeros().toPlainString();
  }

  /**
   * Reads a time. A sequence takes a whole number. The others take seconds, or a sum of numbers
   * with units ({@code 1m30s}). A timestamp also takes an ISO date, in UTC unless it has an offset.
   *
   * @throws MalformedDataException if the text is not such a time. The message lists the forms that
   *     the type takes.
   */
  public static long parse(TimeType type, String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT).replace("_", "");
    try {
      if (type == TimeType.SEQUENCE) {
        String digits = plain.startsWith("#") ? plain.substring(1) : plain;
        return bare(digits).longValueExact();
      }
      Matcher date = DATE.matcher(plain);
      if (type == TimeType.TIMESTAMP && date.matches()) {
        return Duration.between(Instant.EPOCH, instant(date)).toNanos();
      }
      return nanos(type, plain).setScale(0, RoundingMode.HALF_EVEN).longValueExact();
    } catch (NumberFormatException | ArithmeticException | DateTimeException e) {
      throw new MalformedDataException("'" + text + "' is not a " + type + " time: " + hint(type));
    }
  }

  private static String hint(TimeType type) {
    return switch (type) {
      case SEQUENCE -> "give a whole number, such as 120";
      case DURATION -> "give seconds, or a number with a unit, such as 1.5s, 250ms or 1m30s";
      case TIMESTAMP ->
          "give a date such as 2024-02-29T12:30:00Z, or the time since 1970 with its unit,"
              + " such as 1709209800s or 1709209800000ms";
    };
  }

  private static BigDecimal bare(String text) {
    if (!BARE.matcher(text).matches()) {
      throw new NumberFormatException(text);
    }
    return new BigDecimal(text);
  }

  private static Instant instant(Matcher date) {
    LocalTime time = date.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(date.group(2));
    String zone = date.group(3);
    boolean utc = zone == null || Character.isLetter(zone.charAt(0));
    return LocalDate.parse(date.group(1))
        .atTime(time)
        .toInstant(utc ? ZoneOffset.UTC : ZoneOffset.of(zone));
  }

  private static BigDecimal nanos(TimeType type, String text) {
    if (BARE.matcher(text).matches()) {
      BigDecimal number = new BigDecimal(text);
      boolean inNanos = type == TimeType.TIMESTAMP && number.compareTo(SURELY_NANOS) >= 0;
      return inNanos ? number : number.movePointRight(9);
    }
    boolean negative = text.startsWith("-");
    int at = negative || text.startsWith("+") ? 1 : 0;
    Matcher term = TERM.matcher(text);
    BigDecimal sum = BigDecimal.ZERO;
    do {
      if (!term.region(at, text.length()).lookingAt()) {
        throw new NumberFormatException(text);
      }
      int exponent = term.group(2) == null ? 0 : Integer.parseInt(term.group(2));
      BigDecimal number = new BigDecimal(term.group(1)).scaleByPowerOfTen(exponent);
      sum = sum.add(number.multiply(BigDecimal.valueOf(unitNanos(term.group(3)))));
      at = term.end();
    } while (at < text.length());
    return negative ? sum.negate() : sum;
  }

  private static long unitNanos(String unit) {
    return switch (unit) {
      case "ns" -> 1;
      case "us", "µs" -> 1_000;
      case "ms" -> 1_000_000;
      case "m", "min" -> 60_000_000_000L;
      case "h" -> 3_600_000_000_000L;
      case "d" -> 86_400_000_000_000L;
      default -> 1_000_000_000;
    };
  }
}

package dev.millrace.cli;

import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import picocli.CommandLine;

/**
 * Reads a length of time, such as 30d. The unit is required, since a user who writes 30 may well
 * mean days, and reading that as seconds would delete data.
 */
final class DurationConverter implements CommandLine.ITypeConverter<Duration> {
  /** Units are in lower case only, so that 1M, which may mean a month, is not read as a minute. */
  private static final Pattern WITH_UNITS = Pattern.compile("(\\d+(\\.\\d+)? *(min|[smhdwy]) *)++");

  private static final Pattern WEEKS_OR_YEARS = Pattern.compile("(?<![\\d.])([\\d.]++) *([wy])");

  @Override
  public Duration convert(String text) {
    if (!WITH_UNITS.matcher(text.strip()).matches()) {
      throw refusal(text);
    }
    String inDays = WEEKS_OR_YEARS.matcher(text).replaceAll(DurationConverter::asDays);
    try {
      double seconds = (double) TimeText.parse(TimeType.DURATION, inDays) / 1e9;
      if (seconds < 1) {
        throw refusal(text);
      }
      return Duration.ofSeconds(Math.round(seconds));
    } catch (MalformedDataException tooLong) {
      throw refusal(text);
    }
  }

  /** The largest unit that {@link TimeText} knows is the day. */
  private static String asDays(MatchResult term) {
    BigDecimal days = BigDecimal.valueOf(term.group(2).equals("w") ? 7 : 365);
    return new BigDecimal(term.group(1)).multiply(days).toPlainString() + "d";
  }

  private static CommandLine.TypeConversionException refusal(String text) {
    return new CommandLine.TypeConversionException(
        "'"
            + text
            + "' is not a length of time from 1s to 290y with its unit, such as 30d, 12h or 90s");
  }

  /** Writes a length of time in the largest unit that divides it, such as 30d or 90min. */
  static String text(Duration time) {
    if (time.toSecondsPart() != 0) {
      return time.toSeconds() + "s";
    } else if (time.toMinutesPart() != 0) {
      return time.toMinutes() + "min";
    }
    return time.toHoursPart() != 0 ? time.toHours() + "h" : time.toDays() + "d";
  }
}

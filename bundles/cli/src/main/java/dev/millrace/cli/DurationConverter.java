package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * Reads a length of time. It must have a unit, since a bare 30 could be days to its writer and
 * seconds here.
 */
final class DurationConverter implements CommandLine.ITypeConverter<Duration> {
  private static final Map<String, Long> SECONDS =
      Map.of(
          "s", 1L, "m", 60L, "min", 60L, "h", 3600L, "d", 86_400L, "w", 604_800L, "y", 31_536_000L);
  private static final Pattern PART = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?) *(min|[smhdwy]) *");

  @Override
  public Duration convert(String text) {
    Matcher part = PART.matcher(text.strip());
    double seconds = 0;
    for (; part.lookingAt(); part.region(part.end(), part.regionEnd())) {
      seconds += Double.parseDouble(part.group(1)) * requireNonNull(SECONDS.get(part.group(2)));
    }
    if (part.regionStart() < part.regionEnd() || seconds < 1) {
      throw new CommandLine.TypeConversionException(
          "'"
              + text
              + "' is not a time of a second or more with its unit, such as 30d, 12h or 90s");
    }
    return Duration.ofSeconds(Math.round(seconds));
  }

  /** In the largest unit that it is a whole number of. */
  static String text(Duration time) {
    String unit =
        Stream.of("d", "h", "min", "s")
            .filter(name -> time.toSeconds() % requireNonNull(SECONDS.get(name)) == 0)
            .findFirst()
            .orElseThrow();
    return time.toSeconds() / requireNonNull(SECONDS.get(unit)) + unit;
  }
}

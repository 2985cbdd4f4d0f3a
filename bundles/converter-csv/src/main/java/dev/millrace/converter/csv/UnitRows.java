package dev.millrace.converter.csv;

import java.util.regex.Pattern;

/**
 * Recognises the rows under a header that give each column's unit, or how a logger has processed
 * it.
 */
final class UnitRows {
  private static final Pattern UNIT =
      Pattern.compile(
          "[(\\[].*[)\\]]|.{0,12}[/°%^²³Ω].{0,12}|-"
              + "|[pnuµμmcdhkMG]?(s|m|g|V|A|W|J|N|K|C|F|Hz|Pa|bar|Ohm|ohm|Wh|Ah|Nm|rad|l|L|B|T|lx|S)\\d?"
              + "|(?i:m?secs?|(milli|micro|nano)?seconds?|min(ute)?s?|h|hr|hours?|days?|deg.{0,6}|volts?|amps?|amperes?|met(er|re)s?|rpm|dB.{0,3}|pp[mb]|psi|mph|kph"
              + "|ft|in|lbf?|counts?|unitless|none|TS|RN|avg|smp|max|tot|std|utc|[ymdhs]{2,4}[-.: ].*)");

  private UnitRows() {}

  /** Whether most of its fields are units, and none is a value. */
  static boolean isOne(Line line) {
    return line.filled() > 0
        && line.fields().stream().noneMatch(Line::isValue)
        && (line.get(0).isEmpty() || UNIT.matcher(line.get(0)).matches())
        && 2 * line.fields().stream().filter(UNIT.asMatchPredicate()).count() >= line.filled();
  }
}

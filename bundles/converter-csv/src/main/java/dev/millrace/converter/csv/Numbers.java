package dev.millrace.converter.csv;

import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers with a decimal point or comma, and with their thousands grouped or not. */
final class Numbers {
  private static final Pattern WITH_POINT = pattern("\\.", "[,' \u00A0\u202F\u2019]");
  private static final Pattern WITH_COMMA = pattern(",", "[.' \u00A0\u202F\u2019]");
  private static final Pattern ADDRESS = Pattern.compile("\\d{1,3}(\\.[0-2]\\d\\d){3}");
  private static final Pattern SPECIAL =
      Pattern.compile("[-+]?(nan|inf|infinity)", Pattern.CASE_INSENSITIVE);

  private Numbers() {}

  /** A number with a leading zero, such as 007, does not match, because it is an id. */
  private static Pattern pattern(String mark, String group) {
    return Pattern.compile(
        "[-+\u2212]?(?:(?:0|[1-9]\\d*|[1-9]\\d{0,2}(?:"
            + group
            + "\\d{3})+)(?:"
            + mark
            + "\\d*)?|"
            + mark
            + "\\d+)(?:[eE][-+]?\\d{1,3})?");
  }

  /**
   * Whether a character is white space, including the non-breaking kinds and DOS's end-of-file
   * mark.
   */
  static boolean isPadding(char c) {
    return c <= ' ' || c == '\u00A0' || c == '\uFEFF' || c == '\u200B';
  }

  /** The number as Java reads it; null if the text is none. */
  static @Nullable String normalise(String text, boolean decimalComma) {
    if (isPlain(text, !decimalComma)) {
      return text;
    } else if (SPECIAL.matcher(text).matches()) {
      return text.toLowerCase(Locale.ROOT).endsWith("nan")
          ? "NaN"
          : text.startsWith("-") ? "-Infinity" : "Infinity";
    } else if (!(decimalComma ? WITH_COMMA : WITH_POINT).matcher(text).matches()
        || ADDRESS.matcher(text).matches()) {
      return null;
    }
    StringBuilder number = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == (decimalComma ? ',' : '.')) {
        number.append('.');
      } else if (Character.isLetterOrDigit(c) || c == '+' || c == '-' || c == '\u2212') {
        number.append(c == '\u2212' ? '-' : c);
      }
    }
    return number.toString();
  }

  /** Nearly all are digits with at most a sign and a point, and need no pattern. */
  private static boolean isPlain(String text, boolean withPoint) {
    int start = text.startsWith("-") ? 1 : 0;
    int point = withPoint ? text.indexOf('.') : -1;
    int wholeDigits = (point < 0 ? text.length() : point) - start;
    for (int i = start; i < text.length(); i++) {
      if (i != point && (text.charAt(i) < '0' || text.charAt(i) > '9')) {
        return false;
      }
    }
    return wholeDigits == 1 || (wholeDigits > 1 && text.charAt(start) != '0');
  }

  static boolean isWhole(String normalised) {
    return normalised.chars().allMatch(c -> c == '-' || c == '+' || (c >= '0' && c <= '9'));
  }

  static boolean fitsLong(String whole) {
    return whole.length() < 19 || (whole.length() <= 20 && new BigInteger(whole).bitLength() < 64);
  }
}

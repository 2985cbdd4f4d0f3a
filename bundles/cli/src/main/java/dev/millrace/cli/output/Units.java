package dev.millrace.cli.output;

import dev.millrace.chunk.text.Sizes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Numbers as people read and type them, the same in every locale. */
public final class Units {

  private Units() {}

  /** {@code 1,234,567}. The number must not be negative. */
  public static String count(long number) {
    StringBuilder digits = new StringBuilder(Long.toString(number));
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** {@code 1 entity}, {@code 2 entities}. */
  public static String count(long number, String noun) {
    String plural = noun.endsWith("ty") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
    return count(number) + " " + (number == 1 ? noun : plural);
  }

  /** In powers of 1000: {@code 12.3 MB}. */
  public static String bytes(long bytes) {
    return Sizes.text(bytes);
  }

  public static String decimal(double value, int digits) {
    return BigDecimal.valueOf(value).setScale(digits, RoundingMode.HALF_UP).toPlainString();
  }

  /** Reads {@code 4096}, {@code 2MB} or {@code 384KiB}. */
  public static long parseBytes(String text) {
    Matcher size =
        Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([kmgt])(i?))?b?", Pattern.CASE_INSENSITIVE)
            .matcher(text.strip());
    if (!size.matches()) {
      throw new CommandLine.TypeConversionException(
          "'" + text + "' is not a size such as 4096, 2MB or 384KiB");
    }
    int power =
        size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
    double unit = power > 0 && size.group(3).isEmpty() ? 1000 : 1024;
    return (long) (Double.parseDouble(size.group(1)) * Math.pow(unit, power));
  }
}

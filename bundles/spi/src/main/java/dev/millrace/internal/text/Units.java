package dev.millrace.internal.text;

import dev.millrace.chunk.text.Sizes;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Numbers as people read them, the same in every locale. */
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
}

package dev.millrace.chunk.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** Sizes as people read them, the same in every locale. */
public final class Sizes {
  private static final List<String> UNITS = List.of(" B", " kB", " MB", " GB", " TB");

  private Sizes() {}

  /** Formats a size in powers of 1000, such as {@code 12.3 MB}. */
  public static String text(long bytes) {
    double value = (double) bytes;
    int power = 0;
    for (; value >= 999.95 && power < UNITS.size() - 1; power++) {
      value /= 1000;
    }
    return BigDecimal.valueOf(value)
            .setScale(power == 0 ? 0 : 1, RoundingMode.HALF_UP)
            .toPlainString()
        + UNITS.get(power);
  }
}

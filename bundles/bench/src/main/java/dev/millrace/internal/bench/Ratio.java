package dev.millrace.internal.bench;

import java.util.stream.IntStream;

/**
 * How two setups compare. It is worked out from the ratio of their times within each round, so that
 * a slow drift in the machine's speed cancels out.
 *
 * @param low with {@code high}, a range that holds the true median with a confidence of 95% or
 *     more. The range assumes nothing about the distribution, and so needs six rounds. With fewer,
 *     both ends are NaN.
 */
public record Ratio(double median, double low, double high) {
  /** The ratio of the first times to the second, which are paired by round. */
  public static Ratio of(double[] first, double[] second) {
    int rounds = first.length;
    double[] ratios =
        IntStream.range(0, rounds).mapToDouble(i -> first[i] / second[i]).sorted().toArray();
    double median = (ratios[rounds / 2] + ratios[(rounds - 1) / 2]) / 2;
    // The number of rounds below the true median is binomial. Each tail may have 2.5%.
    int outside = -1;
    double logChance = rounds * Math.log(0.5);
    for (double tail = Math.exp(logChance); tail <= 0.025; tail += Math.exp(logChance)) {
      outside++;
      logChance += Math.log((double) (rounds - outside) / (outside + 1));
    }
    return outside < 0
        ? new Ratio(median, Double.NaN, Double.NaN)
        : new Ratio(median, ratios[outside], ratios[rounds - 1 - outside]);
  }

  public boolean hasRange() {
    return !Double.isNaN(low);
  }

  /** Whether the rounds fail to show that the two differ. */
  public boolean isNoise() {
    return !(low > 1 || high < 1);
  }
}
